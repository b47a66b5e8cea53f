// What the browser remembers between visits.
const cookieName = "fairshot-play";
export const hasTouchScreen = matchMedia("(pointer: coarse)").matches;

const defaults = {
  name: "",
  room: "",
  /** These three are by room. */
  vehicles: {} as Record<string, string>,
  bots: {} as Record<string, number>,
  botSpeeds: {} as Record<string, number>,
  showsKeys: true,
  showsNetGraph: !hasTouchScreen,
  showsTruth: false,
  playsKillCam: true,
  hasShadows: true,
  isAntialiased: true,
  blurStrength: hasTouchScreen || matchMedia("(prefers-reduced-motion)").matches ? 0 : 0.3,
  hasCameraBlur: false,
  /** The share of the screen's pixels that is drawn along each side. */
  resolution: 1,
  sensitivity: 1,
  invertsPitch: false,
};
export type Settings = typeof defaults;

/** A cookie carries them, since storage is kept by port, and the command takes another port each time. */
function stored(): Partial<Settings> {
  const prefix = `${cookieName}=`;
  const cookie = document.cookie.split("; ").find((one) => one.startsWith(prefix));
  try {
    const found = JSON.parse(decodeURIComponent(cookie?.slice(prefix.length) ?? "{}")) as Record<string, unknown>;
    const fits = ([name, value]: [string, unknown]) =>
      value !== null && typeof value === typeof defaults[name as keyof Settings];
    return Object.fromEntries(Object.entries(found).filter(fits));
  } catch {
    return {};
  }
}

export const settings: Settings = { ...defaults, ...stored() };
const listeners: (() => void)[] = [];

export function change(changes: Partial<Settings>): void {
  const text = encodeURIComponent(JSON.stringify(Object.assign(settings, changes)));
  document.cookie = `${cookieName}=${text}; path=/; max-age=${365 * 86_400}; samesite=strict`;
  for (const listener of listeners) listener();
}

export function onSettingsChange(listener: () => void): void {
  listeners.push(listener);
}
