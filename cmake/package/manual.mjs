// node manual.mjs COMMAND FOLDER
// Writes the man page and the completions for bash and zsh from what the command's --help prints, so they cannot go stale.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [program, folder] = process.argv.slice(2);
const output = (...words) => execFileSync(program, words, { encoding: "utf8" }).trim();

/** An option's text starts two spaces after its name or on the next line, and may be wrapped. */
function readOption(text) {
  const [, short, name, value, help] = text.match(/^(?:(-\w) \[ )?(--[\w-]+)(?: \])?((?: \S+)*)\s+(.*)$/s);
  return { short, name, value: value.trim(), help: help.replace(/\s+/g, " ").trim() };
}

function readCommand(name, summary) {
  const [head, options] = output(name, "--help").split("\nOptions:\n");
  const [usage, ...about] = head.trim().split("\n\n");
  return {
    name,
    summary,
    usage: usage.replace("usage: ", "").replace(/\s+/g, " "),
    about,
    options: options.split(/^ {2}(?=-)/m).slice(1).map(readOption),
  };
}

const [tagline, usage, list, ...notes] = output("--help").split("\n\n");
const commands = Array.from(list.matchAll(/^ {2}(\S+) +(.*)$/gm), ([, name, summary]) => readCommand(name, summary));

function manPage() {
  const text = (plain) => plain.replaceAll("\\", "\\e").replaceAll("-", "\\-").replace(/^ *([.'])?/gm, (_, mark) => (mark ? `\\&${mark}` : ""));
  const option = ({ short, name, value, help }) =>
    `.TP\n\\fB${text(short ? `${short}, ${name}` : name)}\\fR \\fI${text(value)}\\fR\n${text(help)}`;
  const section = (command) => [
    `.SS ${command.name}`,
    `\\fB${text(command.usage)}\\fR`,
    ...command.about.map((paragraph) => `.PP\n${text(paragraph)}`),
    ...command.options.map(option),
  ];
  return [
    `.TH FAIRSHOT 1 "" "${output("--version")}" "User Commands"`,
    ".nh\n.ad l",
    `.SH NAME\nfairshot \\- ${text(tagline.replace(/^Fairshot |\.$/g, ""))}`,
    `.SH SYNOPSIS\n${text(usage.replace("usage: ", ""))}`,
    ".SH DESCRIPTION",
    ...commands.map(({ name, summary }) => `.TP\n.B ${name}\n${text(summary)}`),
    ...notes.map((note) => `.PP\n${text(note)}`),
    ".SH COMMANDS",
    ...commands.flatMap(section),
    ".SH SEE ALSO\nThe manual is in \\fIshare/doc/fairshot\\fR, below the prefix that holds the command.",
  ];
}

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const namesOf = (items) => items.map((item) => item.name).join(" ");

/** Where it offers nothing, the shell completes the names of files. */
function bashCompletion() {
  return [
    "_fairshot() {",
    "  local word=${COMP_WORDS[COMP_CWORD]} words=",
    "  if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then",
    `    words=${quoted(`${namesOf(commands)} help --help --version`)}`,
    "  elif [[ $word == -* ]]; then",
    "    case ${COMP_WORDS[1]} in",
    ...commands.map(({ name, options }) => `      ${name}) words=${quoted(namesOf(options))} ;;`),
    "    esac",
    "  fi",
    '  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")',
    "}",
    "complete -o default -F _fairshot fairshot",
  ];
}

function zshCompletion() {
  const escaped = (text) => text.replace(/[\\[\]:]/g, "\\$&");
  const argument = ({ name, value, help }) => quoted(`*${name}[${escaped(help)}]${value && `:${escaped(value)}:_files`}`);
  return [
    "#compdef fairshot",
    `local -a subcommands=(${commands.map(({ name, summary }) => quoted(`${name}:${summary}`)).join(" ")})`,
    "if ((CURRENT == 2)); then",
    "  _describe command subcommands",
    "  return",
    "fi",
    "shift words",
    "((CURRENT--))",
    "case $words[1] in",
    "  help) _describe command subcommands ;;",
    ...commands.map(({ name, options }) => `  ${name}) _arguments ${options.map(argument).join(" ")} '*:file:_files' ;;`),
    "esac",
  ];
}

mkdirSync(folder, { recursive: true });
for (const [file, lines] of Object.entries({ "fairshot.1": manPage(), fairshot: bashCompletion(), _fairshot: zshCompletion() })) {
  writeFileSync(join(folder, file), `${lines.join("\n")}\n`);
}
