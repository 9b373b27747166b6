// The data behind the page, as report.html.model writes it. Times are epoch milliseconds.
// On a tape with no arrival times, each "at" is a place on the tape, from 1.

type Fate = "accepted" | "corrected" | "late";
type Status = "open" | "settled" | "corrected";
type Counts = Record<Fate, number>;

interface Page {
  windows: { description: string; unit: string; overlaps: boolean; merges: boolean; zone: string };
  tape: TapeFacts;
  policyCount: number;
  policies: PolicyRow[];
  focus: number;
  tradeOff: TradeOff | null;
  targetShare: number | null;
  limitShare: number;
  details: Detail[];
  /** By the place of their policy. */
  settings: Record<string, Snippet[]>;
  sliderSettings: SliderSettings[];
  excerpt: Excerpt;
  replays: PolicyReplay[];
}

interface TapeFacts {
  events: number;
  rejected: number;
  outOfOrder: number;
  firstMs: number;
  lastMs: number;
  snapshotMs: number | null;
  timed: boolean;
  feedCount: number;
  feeds: Feed[];
}

interface Feed {
  name: string;
  events: number;
  newestMs: number | null;
  staleAfterMs: number | null;
}

interface PolicyRow {
  name: string;
  roles: string[];
  lagMs: number;
  allowedLatenessMs: number;
  tunesItself: boolean;
  valueLost: { amount: string; share: string } | null;
  totals: Counts & { received: number; pending: number; backfilled: number; partlyLate: number };
  change: Counts;
  waits: { medianMs: number; p99Ms: number } | null;
  stalled: boolean;
  onCurve: boolean;
}

type CurvePoint = [waitMs: number, accepted: number];

interface TradeOff {
  received: number;
  curve: CurvePoint[];
  thinned: boolean;
  stops: number[];
  readings: CurvePoint[];
  roundingMs: number;
  correctable: boolean;
  /** Gross: in all, and late at each reading. */
  values: { gross: number; late: number[] } | null;
}

interface Snippet {
  title: string;
  text: string;
}

interface SliderSettings {
  title: string;
  /** The lag goes after the first piece, and the allowed lateness after the second. */
  plain: string[];
  correcting: string[];
  stops: string[];
}

type WindowTuple = [
  startMs: number,
  lengthMs: number,
  accepted: number,
  corrected: number,
  late: number,
  published: number | null,
  status: Status,
  moreCorrected: number,
  moreLate: number,
  keys: string,
];

interface WindowRow extends Counts {
  startMs: number;
  endMs: number;
  published: number | null;
  status: Status;
  change: Counts;
  keys: string;
}

type Loss = { name: string; late: number };

interface Detail {
  policy: number;
  windows: { count: number; perRow: number; rows: WindowTuple[] } | null;
  worstHit: { sources: Loss[]; partitions: Loss[]; keys: Loss[] } | null;
}

interface PolicyReplay {
  policy: number;
  plot: Plot;
  track: Track;
  ledger: { count: number; entries: Correction[] };
}

type Dot = [at: number, eventMs: number, delayMs: number];

interface Plot {
  clouds: { fate: Fate; count: number; dots: Dot[] }[];
  stairs: [at: number, watermarkMs: number][];
  thinned: boolean;
  task: string;
  lags: [at: number, lagMs: number][];
}

interface Excerpt {
  note: string | null;
  arrivals: Arrival[];
}

interface Arrival {
  name: string;
  source: string;
  eventMs: number;
  at: number;
}

interface Track {
  bins: Bin[];
  balls: Ball[];
  rises: Rise[];
}

type Bin = { startMs: number; endMs: number; key: string };

interface Ball {
  bin: number;
  fate: Fate;
  story: string[];
  corrections: Correction[];
}

interface Rise {
  seen: number;
  at: number;
  watermarkMs: number;
  closedThroughMs: number;
  movesLid: boolean;
}

interface Correction {
  key: string;
  startMs: number;
  endMs: number;
  revision: number;
  kind: string;
  countBefore: number | null;
  count: number;
  sum: string | null;
  reason: string;
}

/** A moment of the replay: how many balls have arrived, and what the arrival clock reads. */
type Moment = { seen: number; at: number };

type Point = { x: number; y: number };
type Child = Node | string | null | false;
type Attributes = Record<string, string | number>;
type Scale = d3.ScaleContinuousNumeric<number, number>;
type Tick = { at: number; label: string };

interface Column<Row> {
  title: string;
  cell: (row: Row) => Child;
  numeric?: boolean;
}
