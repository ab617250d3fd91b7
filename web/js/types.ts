// The shapes that the modules share. Only the type checker reads this file.

export type Role = "owner" | "member" | "guest";
export type Me = {
  device: Omit<Device, "paired_at" | "last_seen"> | null;
  time_zone: string | null;
  role: Role;
  assistant_name: string;
  wake_word: string | null;
  notice: string | null;
  connected?: string[];
};
export type RoomSettings = {
  area?: string | null;
  music_player?: string | null;
  voice: string | null;
  rate: number;
  style: string | null;
  persona: string | null;
  language: string;
  volume: number;
  attention: "open" | "wake" | "ambient" | "push";
  follow_up_s: number;
  wake_chime: boolean;
  closing_chime: boolean;
  backend: string | null;
  hearing: string | null;
  turn_detector: string | null;
};
export type Room = RoomSettings & {
  name: string;
  title: string | null;
  limited: boolean;
  people: string[];
  agent: boolean;
  dispatched: boolean;
  dismissed: boolean;
  leaves_lan: { name: string; sends: Payload }[];
};
type Payload = "sound" | "words";
export type Backend = {
  id: string;
  name: string;
  sends: Payload | null;
  problem: string | null;
  default: boolean;
};
export type Status = {
  parts: { livekit: boolean; agent: boolean; llm: boolean };
  problems: string[];
  warnings?: string[];
  notice?: string | null;
  backends?: Record<string, { name: string; local: boolean }>;
  ca_fingerprint?: string | null;
  version?: string;
};
export type Voice = {
  id: string;
  name: string;
  language: string;
  locale: string;
  styles: string[];
  default: boolean;
  installed: boolean;
  size_mb: number | null;
  progress: number | null;
  problem: string | null;
};
export type Device = {
  id: string;
  name: string;
  label: string | null;
  stays_in: string | null;
  role: Role;
  paired_at: string;
  last_seen: string | null;
};

export type Timer = {
  id: string;
  room: string;
  kind: "timer" | "alarm" | "reminder";
  label: string;
  due: string;
  seconds: number | null;
  set_by: string | null;
  repeat: string | null;
  paused: boolean;
  seconds_left: number | null;
};

export type Playing = {
  item: { kind: "song" | "radio" | "podcast" | "sound"; title: string; artist: string; album: string };
  paused: boolean;
  volume: number;
  stops_at: string | null;
};

export type JournalEvent = { offset: number; at: string; turn_id: string | null; segment_id?: string | null } & (
  | ({
      type: "heard";
      text: string;
      speaker: string;
      asker?: string | null;
      source: string;
      with_image: boolean;
    } & Grounds)
  | ({ type: "ignored"; text: string | null; speaker: string | null } & Grounds)
  | {
      type: "replied";
      decisions?: { skill: string; topic: string | null }[];
      text: string;
      kind: "answer" | "announcement" | "notice";
      interrupted: boolean;
      /** Known to this page alone: the words that it had when their agent was lost. */
      cutShort?: boolean;
      latency_ms: number | null;
      stages_ms: Record<string, number>;
    }
  | { type: "fault"; code: string; message: string; remedy: string }
  | {
      type: "tool";
      call_id: string;
      name: string;
      status: "awaiting" | "declined" | "started" | "done" | "failed" | "cancelled";
      arguments?: Record<string, unknown>;
      question?: string | null;
      result?: string | null;
    }
  | { type: "shown"; title: string; image: string | null; data: unknown; sources: { title: string; url: string }[] }
  | { type: "timer"; action: "set" | "changed" | "cancelled" | "rang"; timer: Timer; heard_in?: string[] }
  | { type: "erased"; turn_ids: string[] }
  | { type: "interrupted" | "cleared" | "context" | "provider" }
);
type Grounds = { reason?: string | null; scores?: Record<string, number> };
export type Decision = JournalEvent & { type: "heard" | "ignored" };
export type ToolEvent = JournalEvent & { type: "tool" };

/** One bubble. It keeps its key when the journal settles it, so that it stays in place. */
export type Entry = {
  key: string;
  side: "person" | "assistant" | "fault" | "tool" | "shown" | "missed";
  text: string;
  at: string;
  speaker?: string;
  asker?: string | null;
  spoken?: boolean;
  turnId?: string | null;
  remedy?: string;
  partial?: boolean;
  typed?: boolean;
  interrupted?: boolean;
  withImage?: boolean;
  /** What the reply says is not connected. */
  missing?: string;
  /** The latest step of a call. */
  call?: ToolEvent;
  shown?: JournalEvent & { type: "shown" };
};

export type Fault = {
  title: string;
  remedy: string;
  button: string;
  action: "retry" | "microphone" | "play" | "dismiss" | "summon";
};
export type CaptureProblem = "denied" | "missing" | "busy" | "lost" | "insecure";
export type Phase =
  | "idle"
  | "connecting"
  | "waiting"
  | "resting"
  | "listening"
  | "muted"
  | "hearing"
  | "thinking"
  | "speaking"
  | "reconnecting"
  | "fault";

export type Preferences = {
  room: string;
  theme: "auto" | "light" | "dark";
  volume: number;
  microphoneId: string;
  speakerId: string;
  showLatency: boolean;
  dimWhenQuiet: boolean;
  hintsShown: number;
  dismissedNotice: string;
  knowsOfSleep: boolean;
  /** The room that this device stays in, if any. */
  staysIn: string;
  /** Which device the box last took this for. Empty for a guest. */
  deviceId: string;
  /** The latest room that it has seen to exist. If that is missing, it was deleted, and is not a new one. */
  knownRoom: string;
};

export type State = Preferences & {
  screen: "loading" | "pairing" | "room";
  pairingReason: string;
  me: Me | null;
  reachable: boolean;
  status: Status | null;
  rooms: Room[];
  /** The room that the address named. */
  linked: { name: string; typed: string } | null;
  timers: Timer[];
  /** The timers that the page itself rings for. */
  due: Timer[];
  /** Oldest first. */
  undoable: { id: string; text: string }[];
  /** Counts the undos, so that whatever shows the household's things reads them again. */
  undone: number;
  /** How many requests outside a call await their answer. */
  asking: number;
  /** The question whose Yes or No was tapped here. */
  answered: string;
  /** Whether the page has had a tap, without which it may play no sound. */
  touched: boolean;
  screenMaySleep: boolean;

  call: "idle" | "connecting" | "joined" | "reconnecting";
  callFault: Fault | null;
  turnFault: Fault | null;
  agent: string | null;
  agentState: string | null;
  agentOverdue: boolean;
  tool: string | null;
  /** Calls that are running, or waiting for a yes. */
  openCalls: ToolEvent[];
  /** While it listens without being named. */
  followUp: { seconds: number; nonce: number } | null;
  ringing: string;
  /** Whether the latest speech in this call was ignored. */
  ignoredLast: boolean;

  microphone: MediaStreamTrack | null;
  microphoneProblem: CaptureProblem | null;
  microphoneSent: boolean;
  camera: MediaStreamTrack | null;
  agentVoice: MediaStreamTrack | null;
  music: MediaStreamTrack | null;
  playing: Playing | null;
  playbackBlocked: boolean;
  muted: boolean;
  holding: boolean;
  voiced: boolean;
  photo: string | null;

  history: Entry[];
  live: Entry[];
  /** The latest entry that came while the page was watching. */
  arrived: Entry | null;
  hasOlder: boolean;

  microphoneLevel: number;
  agentLevel: number;
  waitMs: number | null;
  stagesMs: Record<string, number>;
  quality: string | null;
  lostShare: number | null;
  toast: { text: string } | null;
};
