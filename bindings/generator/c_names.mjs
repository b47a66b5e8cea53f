// What each C++ name is called in C. `Hit` is `fairshot_hit`, `Role::sum` is `FAIRSHOT_ROLE_SUM`, and `World::seed` is
// `fairshot_world_get_seed`, unless a table here says otherwise.

/** Types, without the prefix `fairshot_`. */
const typeNames = {
  Channel: "channel_def",
  "ControlScheme::Button::Mode": "button_mode",
  "ControlScheme::Camera": "camera",
  "ControlScheme::Look": "look",
  "ControlScheme::Pad": "pad",
  "ControlScheme::Source": "axis_source",
  Description: "game_def",
  EntityId: "entity",
  EntityType: "type_def",
  OutgoingPacket: "client_bytes",
  PeerId: "peer",
  RoundKind: "round_def",
  SessionClient: "session",
  SessionHost: "host",
  "SessionClient::Status": "session_status",
  "SettingKey::Kind": "setting_kind",
  StrikeKind: "strike",
};

/** What the names of an enum's values start with, where that is not the enum's own name. */
const valuePrefixes = {
  "Clamp::Cause": "clamp",
  "Client::Status": "client",
  DisconnectReason: "disconnect",
  "SessionClient::Status": "session",
  "SessionEvent::Kind": "session_event",
  "SettingKey::Kind": "setting",
  "TransportEvent::Kind": "transport",
};

/** Members and methods. A base class is a member too, and goes by its own name here. */
const memberNames = {
  ConnectionStatistics: "connection",
  EntityView: "entity",
  "Field::count": "length",
  "Field::scalar": "member",
  "Field::step": "precision",
  "Game::fly_rounds": "fly",
  "History::pose": "find_pose",
  "HistoryConfig::memory": "hooks",
  Record: "state",
  "Server::entities_at#2": "entities_of_type_at",
  "Server::receive#2": "receive_batch",
  Shot: "shot",
};

const builtInTypes = { bool: "fairshot_bool", Bytes: "fairshot_bytes", int: "int32_t" };

const snakeCase = (name) =>
  name
    .replaceAll("::", "_")
    .replace(/(?<=[a-z])[A-Z]/g, "_$&")
    .toLowerCase();

export const typeName = (type) => `fairshot_${typeNames[type] ?? snakeCase(type)}`;
export const constantName = (name) => `fairshot_${snakeCase(name)}`.toUpperCase();
export const valueName = (type, value) =>
  constantName(`${valuePrefixes[type] ?? typeName(type).replace("fairshot_", "")}_${value}`);
export const memberName = (type, member) =>
  member ? (memberNames[`${type}::${member}`] ?? member) : memberNames[type];

export class CNames {
  /** `templates` is the text of all the headers' templates. */
  constructor(api, templates) {
    this.api = api;
    this.functions = new Set(templates.match(/\bfairshot_\w+(?=\()/g));
  }

  declaration(name) {
    if (!this.api.has(name)) throw new Error(`the C++ headers do not declare ${name}`);
    return this.api.get(name);
  }

  /** The C type with the same layout, or undefined. `Bytes` has a C type too, whose layout may differ. */
  type(type) {
    if (type in builtInTypes) return builtInTypes[type];
    const [, plain] =
      type.replace("std::", "").match(/^((?:const )?(?:float|double|void|u?int\d+_t|size_t)(?: \*)?)$/) ?? [];
    if (plain) return plain;
    const declaration = this.api.get(type);
    return declaration && (declaration.kind !== "struct" || this.isTwin(type)) ? typeName(type) : undefined;
  }

  /** Whether a struct can cross to C as it is. */
  isTwin(type) {
    const { members = [], base } = this.api.get(type) ?? {};
    const isPlain = (member) => member.type !== "Bytes" && this.declarator(member);
    return members.length > 0 && members.every(isPlain) && (!base || this.isTwin(base));
  }

  /** A member as `[type, name]` in C, or undefined. */
  declarator({ name, type }) {
    const [, element = type, length] = type.match(/^std::array<(.*), (\d+)>$/) ?? [];
    const [plain, pointer] = this.type(element)?.split(/ (?=\*)/) ?? [];
    return plain && [plain, `${pointer ?? ""}${name}${length ? `[${length}]` : ""}`];
  }

  function(type, method) {
    const [plain, is, get] = ["", "is_", "get_"].map((verb) => `${typeName(type)}_${verb}${memberName(type, method)}`);
    return [plain, is].find((name) => this.functions.has(name)) ?? get;
  }

  /** The C name of anything that C++ can name, or undefined. */
  qualified(name) {
    const [, type, member] = name.match(/^(.*)::(\w+)$/) ?? [];
    const { values = [], methods = [], members = [] } = this.api.get(type) ?? {};
    const has = (list) => list.some((each) => each.name === member);
    if (this.api.get(name)?.kind === "constant") return constantName(name);
    if (has(values)) return valueName(type, member);
    if (has(methods)) return type === "Game" ? memberName(type, member) : this.function(type, member);
    if (has(members)) return type === "Settings" ? member : `${typeName(type)}.${memberName(type, member)}`;
    return this.type(name);
  }

  /** Renames what a comment has in backticks. `scope` is the enum or the class that the comment is in. */
  prose(doc, scope = "") {
    const scopes = ["", `${scope}::`, scope.replace(/\w+$/, "")];
    const renamed = (name) => scopes.map((each) => this.qualified(each + name)).find(Boolean) ?? name;
    return doc
      .replace(/`([\w:]+)(?:\(\))?([^`]*)`/g, (_, name, rest) => `\`${renamed(name)}${rest}\``)
      .replace(/\b([Aa])n `fairshot/g, "$1 `fairshot");
  }
}
