// Everything that passes between a page and the hub, as JSON. The hub's tests check its messages against this file,
// so keep to plain interfaces, unions, arrays and `Record`.
//
// The hub decides and words everything. An `id` or a `value` is opaque: send it back, and never show it. Every other
// string is ready to show, as plain text. An empty string means that there is nothing to show.
//
// Connect to the WebSocket `socket` beside the page, and send `hello` first. A link's fragment is `#token=TOKEN`.

// ---------------------------------------------------------------------------------------------------------- messages

/**
 * `id` has at most 64 characters and is never used again, even after a reload: a random prefix and a counter will do.
 * After a reconnect, send `hello` and then every unanswered request again with the same id; none is done twice. The
 * same change twice from one page within half a second is taken for a double tap, and done once.
 */
export interface Request<M extends Method = Method> {
  id: string;
  method: M;
  params: Methods[M]["params"];
}

export type Method = keyof Methods;

/** Whatever a request changes is pushed before its reply. */
export type Message = Reply | Failure | ViewPush | PreviewPush;

export interface Reply<M extends Method = Method> {
  id: string;
  result: Methods[M]["result"];
}

/** Nothing has changed. `id` is null if the message could not be read, or if the seat was freed meanwhile. */
export interface Failure {
  id: string | null;
  error: Problem;
}

export interface Problem {
  /** After `bad-token`, forget the token; the socket closes. `stale` means that someone else got there first. */
  code: "bad-token" | "bad-message" | "not-allowed" | "too-fast" | "stale" | "refused" | "failed";
  message: string;
  help: string;
}

/** The parts of the view that have changed. The first push after `hello` has them all. */
export interface ViewPush {
  push: "view";
  you?: You;
  lobby?: Lobby | null;
  game?: Game | null;
  join?: Join | null;
  board?: Board | null;
  waiting?: Waiting[];
  setUps?: SetUp[];
  notices?: Notice[];
  sheets?: SheetsPatch;
  log?: LogPatch;
}

/**
 * This page's open move has changed by itself: slow odds came, the GM set something, or a sheet or rule changed. Replace
 * each answer that the page has given with that input's `value`, so that the player can tap their own choice again.
 */
export interface PreviewPush {
  push: "preview";
  preview: Preview;
}

/** `order` lists every id that there now is. `added` has those that are new to the page, and `edits` change others. */
export interface SheetsPatch {
  order: string[];
  added: Sheet[];
  edits: SheetEdit[];
}

/** `value` takes the place of the part of that sheet which the `path` of keys and places leads to. */
export interface SheetEdit {
  sheet: string;
  path: Place[];
  value: unknown;
}

export type Place = string | number;

/**
 * The latest steps, newest first. `order` lists every id that there now is, and `changed` has those that are new or
 * different. If there are `more`, `older` fetches them.
 */
export interface LogPatch {
  order: number[];
  changed: LogEntry[];
  more: boolean;
}

// ----------------------------------------------------------------------------------------------------------- methods

export interface Methods {
  /** With the GM's token, the join token or a seat's. */
  hello: { params: { token: string }; result: null };
  ping: { params: Nothing; result: null };

  // Joining. Keep the token that comes back, for later visits. This connection is that seat's from then on.
  take: { params: { sheet: string }; result: Seated };
  /** Makes a character. Its creation steps arrive in `waiting`, as any questions do. */
  create: { params: { kind: string; name: string }; result: Seated };
  /** Asks the GM for a seat that is taken. The token is a guest's until the GM agrees, and then that seat's. */
  claim: { params: { sheet: string }; result: Seated };
  /** Stops asking, and gives the join token. */
  withdraw: { params: Nothing; result: Seated };
  /** Gives up one's own seat. The connection is a guest's again, and the join token comes back. */
  leave: { params: Nothing; result: Seated };

  // Moves. A page has one open move, which it names with a `draft` id of its own, new each time that one is opened.
  card: { params: { card: string }; result: Card };
  /** Opens a move, or gives its answers again after a tap. Send all that the player has set, and nothing else. */
  preview: { params: Draft; result: Preview };
  /** Closes the open move without playing it. */
  close: { params: Nothing; result: null };
  /** Plays it, once for each draft id. With `realDice`, each throw comes as a question. */
  play: { params: Play; result: Done };
  /**
   * `question` is a `Waiting`'s id. `following` has a value for each of its `following` questions. Null in place of real
   * dice has the hub throw them, and the rest of that move's.
   */
  answer: { params: { question: number; value: Value; following?: Value[] }; result: Done };
  /** Takes back the last answer of a `Waiting` that `canGoBack`, and asks that question again. */
  back: { params: { question: number }; result: Done };
  abandon: { params: { question: number }; result: null };
  /** Declines a `SetUp`, or takes it back. */
  dropSetUp: { params: { actor: string }; result: null };
  /** Plain dice, such as "2d6+1". */
  roll: { params: { dice: string }; result: Done };
  note: { params: { text: string }; result: Done };

  // Sheets.
  /** `was` is the value that the page showed. If someone has changed it since, the answer is `stale`. */
  set: { params: { field: string; value: Value; was: Value }; result: Done };
  /** For a field whose `adds` is not null: adds an entry or an item. */
  addItem: { params: { field: string; value: Value }; result: Done };
  /** Takes out an entry, an item, an ability or a lasting rule, by its `remove`. */
  removeItem: { params: { item: string }; result: Done };
  /** `values` answer the `inputs` of the `NewSheet`. */
  addSheet: { params: { kind: string; name: string; values: Answers }; result: Done };
  /** For a sheet or an entry. */
  rename: { params: { sheet: string; name: string }; result: Done };

  // The log.
  older: { params: { before: number }; result: { entries: LogEntry[]; more: boolean } };
  detail: { params: { step: number }; result: Detail };
  undo: { params: { step: number }; result: null };

  // The GM's alone.
  retire: { params: { sheet: string }; result: Done };
  /** Reveals or hides something, by the `toggle` of its `Secrecy`. */
  reveal: { params: { toggle: string }; result: Done };
  /** Answers one of the `inputs` of a move that a player has open, in `Board.drafts`. */
  adjust: { params: { draft: string; input: string; value: Value }; result: null };
  /** Sends the GM's open move to the player of its sheet, if its preview has a `sendTo`. */
  setUp: { params: { move: string; actor: string; answers: Answers }; result: null };
  /** For a step, or a waiting move, whose `rulings` allow one. */
  ruling: { params: { step?: number; question?: number }; result: Ruling };
  /** `result` is the value of one of `Ruling.results`, or a total. */
  overrule: { params: { step?: number; question?: number; result: string | number; because?: string }; result: Done };
  /** `dice` are places among all the dice of `Ruling.handfuls`, from 0. `faces` says how real dice fell, one for each. */
  reroll: {
    params: { step?: number; question?: number; dice: number[]; faces?: number[]; because?: string };
    result: Done;
  };
  redo: { params: Nothing; result: null };
  /** Starts or ends a period, by the id of one of `Board.periods`. */
  period: { params: { period: string }; result: Done };
  /** The evening so far. Unless it is `whole`, it has only what everyone may know. */
  recap: { params: { whole: boolean }; result: Recap };
  /** Says who plays a sheet, by the value of one of `Board.holders`. */
  assign: { params: { sheet: string; holder: string }; result: null };
  freeSeat: { params: { seat: string }; result: null };
  /** The old join link stops working. Seats stay. */
  renewLink: { params: Nothing; result: null };
  setting: { params: { setting: string; value: Value }; result: null };
  /** Does what a button of a `Notice` says. */
  resolve: { params: { action: string }; result: null };
  openTable: { params: { table: string }; result: null };
  newTable: { params: { game: string; name: string; example: boolean }; result: null };
  /** Back to the lobby, if `Board.canClose`. */
  closeTable: { params: Nothing; result: null };
}

export type Nothing = Record<string, never>;

export interface Seated {
  token: string;
}

/** The step that was saved, or the question that now waits, or neither if nothing changed. `notes` are for a toast. */
export interface Done {
  step: number | null;
  question: number | null;
  notes: string[];
}

// ---------------------------------------------------------------------------------------------- who, and which table

export interface You {
  /** A guest has the join link and no seat yet. They get `join`, and no sheets or log. */
  role: "gm" | "player" | "guest";
  /** "GM", "MC", "Vex". */
  name: string;
  /** A player's own sheet. It is null while that is being made, and `join` is there again if that is given up. */
  sheet: string | null;
}

/** For the GM, while no table is open. Everyone else has a null `game` then, and waits. */
export interface Lobby {
  folder: string;
  /** Movebook was started on a rules file. */
  opensWorkbench: boolean;
  tables: { id: string; name: string; game: string; about: string; problem: string }[];
  /** Campaigns come first. */
  games: { id: string; name: string; about: string; group: string; hasExample: boolean }[];
}

export interface Game {
  /** Differs for each table, and `version` for each edit of its rules: forget any cards when either changes. */
  id: string;
  version: number;
  /** What the latest edit did, to show when `version` goes up: "New move: Lucky Break". */
  news: string;
  table: string;
  name: string;
  about: string;
  credits: string[];
  /** What this game calls its GM. */
  gm: string;
  /** The moves and random tables that this viewer may know of, in the book's order. */
  moves: Move[];
  /** The kinds of sheet that this viewer may add. */
  newSheets: NewSheet[];
}

export interface Move {
  id: string;
  title: string;
  group: string;
  /** "When you ...", as a whole clause. */
  trigger: string;
  card: string;
  isTable: boolean;
  rolls: boolean;
  /** Whether any dice can come of it, if only from a rule that it sets off. */
  mayRoll: boolean;
  /** The house rules that added or changed it, to mark with ◆. */
  house: string;
}

export interface NewSheet {
  kind: string;
  label: string;
  /** To ask beside its name, such as a clock's size. */
  inputs: Input[];
  /** Names to suggest. A sheet with such a name, or with a number after it, is a copy of that ready-made. */
  readyMades: Choice[];
}

export interface Join {
  characters: { sheet: string; name: string; about: string; taken: boolean }[];
  /** What a newcomer may make. */
  kinds: { kind: string; label: string }[];
  /** The name of the seat that this page has a `claim` on. */
  askedFor: string;
}

/** A banner, which stays until the hub takes it away. `detail` is set in a fixed-width font; only the GM gets any. */
export interface Notice {
  id: string;
  level: "info" | "warning" | "error";
  text: string;
  detail: string;
  actions: { id: string; label: string }[];
}

// ---------------------------------------------------------------------------------------------------------- controls

/** A choice gives a `Choice.value`, or a list of them if `many`, or null for none. Dice give a list of faces. */
export type Value = null | boolean | number | string | string[] | number[];

/** By the id of each `Input`. */
export type Answers = Record<string, Value>;

export type Control = SwitchControl | NumberControl | TextControl | ChoiceControl | DiceControl;

export interface SwitchControl {
  type: "switch";
}

export interface NumberControl {
  type: "number";
  low: number | null;
  high: number | null;
  /** Show it as +1. */
  signed: boolean;
}

export interface TextControl {
  type: "text";
}

export interface ChoiceControl {
  type: "choice";
  choices: Choice[];
  many: boolean;
  /** If `fewest` is 0, offer a way to choose nothing, with the words in `none`. */
  fewest: number;
  most: number | null;
  none: string;
  /** If it is not empty, a typed name will do too, and this labels its box. */
  other: string;
}

export interface Choice {
  value: string;
  label: string;
  about: string;
  /** A price, or a rating: a few characters to set beside the label. */
  badge: string;
  /** Choices of one group are next to each other, such as the tags of one theme. */
  group: string;
  /** If it is not empty, the choice is hidden from others, and this says so. */
  hidden: string;
}

/** Real dice: one face for each. */
export interface DiceControl {
  type: "dice";
  count: number;
  die: string;
  /** The faces to offer as buttons. If there are too many it is empty, and a number from `low` to `high` is typed. */
  faces: number[];
  low: number;
  high: number;
}

export interface Input {
  id: string;
  /** A word or two. `prompt` is the whole question, if the rules have one. */
  label: string;
  prompt: string;
  control: Control;
  value: Value;
  /** The value in words. */
  text: string;
  /** What it costs, and how many uses are left. */
  cost: string;
  /**
   * `main` is always in sight, and `more` can be folded away. An optional rule is an `option`, or if it comes after the
   * dice, `late`. Those may arrive after the move has opened, so they go last.
   */
  place: "main" | "option" | "late" | "more";
  /** It has no answer yet. The move can still be played, and will ask. */
  missing: boolean;
  /** Its value is the rules' own, which nobody has changed. */
  isUsual: boolean;
  /** If it is not empty, someone else decides, such as "GM". */
  decider: string;
  editable: boolean;
  secret: boolean;
  /** The house rules that it comes from, to mark with ◆. */
  house: string;
}

// ------------------------------------------------------------------------------------------------------------ sheets

export interface Sheet {
  id: string;
  name: string;
  /** "Character", and the heading for all of that kind, "Characters". */
  kind: string;
  group: string;
  /** Its playbook, or the ready-made that it is a copy of, and the text of that ready-made. */
  subtitle: string;
  about: string;
  /** Whether this viewer acts as it. The GM acts as every sheet. */
  mine: boolean;
  /** Whether it is a monster or the like, which is of the players' kind but is the GM's. */
  isExtra: boolean;
  /** Who plays it: the value of one of `Board.holders`, and the same in words. Both are empty but for the GM. */
  holder: string;
  holderLabel: string;
  secrecy: Secrecy | null;
  /** If the sheet is really just a clock or a track, that field. It is in no section. */
  clock: Field | null;
  /** The first may have no title. */
  sections: Section[];
  /** The ids of the few fields in `sections` to show when everyone is seen at a glance. */
  glance: string[];
  abilities: Ability[];
  /** To give it another ability, with `addItem`. */
  addAbility: { field: string; control: Control } | null;
  /** Rules that are on it for a while, such as "+1 forward". */
  lasting: Item[];
  /** The ids of the moves that this viewer can play as it. */
  moves: string[];
}

export interface Section {
  title: string;
  fields: Field[];
}

export interface Field {
  id: string;
  label: string;
  about: string;
  /**
   * `dots`, `boxes` and `clock` show `value` out of `size`. `stat` is a number that moves roll with, and `figure` any
   * other. `switch` is a tick box and `text` is words. `items` has `items`, `entries` has `entries`, and `group` has
   * `fields`, such as a number for each other character. `boxes` of a `size` over 24 are ten, with several marks in each.
   */
  look: "dots" | "boxes" | "clock" | "stat" | "figure" | "switch" | "text" | "items" | "entries" | "group";
  value: Value;
  text: string;
  size: number | null;
  /** How to `set` it, or null if this viewer cannot. */
  control: Control | null;
  /** How to `addItem` to it, or null. */
  adds: Control | null;
  /** How a worked-out value came about: "It comes from 1, Plate +2." */
  working: string;
  /** A tap on it opens the first of these moves. Offer the others by title on that move's screen. */
  starts: Start[];
  secrecy: Secrecy | null;
  /** It is drawn only while the sheet is being edited: it does not apply, or another shows it, as "12/25" shows 25. */
  isForEditing: boolean;
  /** It is an entry's number that has never been more than 0, so it is as good as blank. */
  isUnused: boolean;
  items: Item[];
  entries: Entry[];
  fields: Field[];
}

/** Open it with `preview`. */
export interface Start {
  move: string;
  actor: string;
  answers: Answers;
}

export interface Item {
  label: string;
  about: string;
  /** For `removeItem`, or null. */
  remove: string | null;
}

/** A tag, a status, a piece of gear or a theme: a small sheet inside a field. */
export interface Entry {
  id: string;
  name: string;
  /** What is worth saying beside its name when it is a chip: "2", "burnt", "close, weight 1". */
  brief: string;
  /** The text of the ready-made that it is a copy of. */
  about: string;
  /** Its main number, if it is drawn. It is not among `fields`. */
  clock: Field | null;
  fields: Field[];
  /** Whether it holds entries of its own, and so wants a panel and not a chip. */
  isPanel: boolean;
  secrecy: Secrecy | null;
  /** For `removeItem`, or null. If it is not null, `rename` works too. */
  remove: string | null;
}

export interface Ability {
  title: string;
  text: string;
  card: string | null;
  /** The ids of its moves. */
  moves: string[];
  remove: string | null;
}

/** Something that is hidden from others, or that the GM could hide. */
export interface Secrecy {
  hidden: boolean;
  /** "Only the GM sees this". */
  label: string;
  /** For `reveal`, which reveals it if it is hidden and hides it if not. Null if this viewer cannot. */
  toggle: string | null;
}

// ------------------------------------------------------------------------------------------------------------- moves

export interface Card {
  id: string;
  title: string;
  /** "Changed by Our House Rules". */
  origin: string;
  rows: CardRow[];
}

/** A paragraph, with those that are indented under it. A `table` has headings in `cells`, and `row`s as children. */
export interface CardRow {
  kind:
    | "trigger"
    | "prose"
    | "band"
    | "option"
    | "condition"
    | "refusal"
    | "entry"
    | "reference"
    | "table"
    | "row";
  /** Set these one after another, with a space between. */
  parts: CardPart[];
  cells: Piece[][];
  children: CardRow[];
  /** The house rules that it comes from, to mark with ◆. */
  house: string;
}

export interface CardPart {
  /** An effect is a short mark, such as "+2 coins". */
  isEffect: boolean;
  pieces: Piece[];
  house: string;
}

/** A `slot` is filled in during play, and `rule` is the rule's own text. `card` can be fetched. */
export interface Piece {
  text: string;
  style: "" | "strong" | "slot" | "rule" | "note" | "house";
  card: string | null;
}

/** `actor` is a sheet's id, or null for one of `Board.moves`. */
export interface Draft {
  draft: string;
  move: string;
  actor: string | null;
  answers: Answers;
}

export interface Play extends Draft {
  realDice?: boolean;
}

export interface Preview {
  draft: string;
  move: string;
  title: string;
  actor: string;
  card: string;
  /** They come and go as others are answered. An answer to one that has gone is ignored. */
  inputs: Input[];
  /** The first roll: "3d6", each number that went into it, and both in a line. */
  dice: string[];
  modifiers: Modifier[];
  summary: string;
  /** Its dice in words: "1d6 against 2d10". */
  pool: string;
  /** Why it cannot be played as it stands. */
  refusal: string;
  /** "Roll 3d6", or "Play". */
  button: string;
  /** For the GM: who would get it from `setUp`, such as "Vex". */
  sendTo: string;
  odds: Odds | null;
  /** If this is true, a `PreviewPush` will bring them. Keep the old ones in sight, faded. */
  oddsPending: boolean;
  /** Why there are no odds, or what they assume. */
  oddsNotes: string[];
}

export interface Modifier {
  label: string;
  /** "+1", "2", "+1d". */
  text: string;
}

export interface Odds {
  /** From worst to best, where the rules have an order. */
  outcomes: Chance[];
}

export interface Chance {
  label: string;
  /** From 0 to 1; as "42%"; and as "5/12". */
  chance: number;
  percent: string;
  exact: string;
  tone: Tone;
}

/** Where a result stands among those of its roll. It is `plain` if they have no order. */
export type Tone = "bad" | "mixed" | "good" | "best" | "plain";

/** A move, or the making of a sheet, that waits for an answer. Each question has a new id. */
export interface Waiting {
  id: number;
  title: string;
  actor: string;
  /** Whether this viewer began it, or acts as its sheet. */
  mine: boolean;
  /** Whether it makes a sheet. */
  isCreation: boolean;
  /** What has happened so far. */
  rolls: Roll[];
  lines: Line[];
  card: string | null;
  /** "Waiting for the GM". */
  status: string;
  /** Whether this viewer is the one who decides. The GM has `input` for others' questions too. */
  forYou: boolean;
  /** The question, with its usual answer as `value`, if this viewer may answer it. */
  input: Input | null;
  /** Short questions that come straight after it, to answer along with it. */
  following: Input[];
  /** How far along the making of a sheet is, from 0 to 1 and in words. */
  progress: { share: number; text: string } | null;
  /** If it cannot go on, why. */
  problem: string;
  canAbandon: boolean;
  canGoBack: boolean;
  rulings: Rulings | null;
}

/** A move that the GM has sent to a player. When they open it as that sheet, it has the GM's answers. */
export interface SetUp {
  move: string;
  actor: string;
  status: string;
  lines: Line[];
}

/** What the GM can do to a move's dice. */
export interface Rulings {
  canOverrule: boolean;
  canReroll: boolean;
}

export interface Ruling {
  /** The roll that `overrule` changes. If `results` is empty, it takes a total. */
  roll: Roll | null;
  total: number | null;
  results: { value: string | number; label: string; tone: Tone; isNow: boolean }[];
  handfuls: Handful[];
}

/** The dice of one roll, or some that were thrown for an amount. It `isMain` if it led to its `Ruling.roll`. */
export interface Handful {
  title: string;
  isMain: boolean;
  /** One that `isAgain` came of an earlier throw, as when a die explodes. */
  throws: { dice: Die[]; isAgain: boolean; control: DiceControl }[];
}

// --------------------------------------------------------------------------------------------------------------- log

export interface Line {
  text: string;
  style: "prose" | "roll" | "change" | "pick" | "title" | "answer" | "plain";
  /** If `text` is a question, what was answered. */
  answer: string;
  /** If `text` is a pick, who made it. */
  who: string;
  /** To draw in place of `text`. */
  roll: Roll | null;
  depth: number;
  /** If it is not empty, the line is hidden from others, and this says so. */
  hidden: string;
}

export interface Roll {
  /** What it was made with: "Prowl 2, pushed +1d". */
  label: string;
  dice: Die[];
  modifiers: Modifier[];
  /** Empty where the total means nothing to players. */
  total: string;
  outcome: string;
  tone: Tone;
  /** Another result counts in its place, as when a group takes its best. That one may have no dice. */
  isPassedOver: boolean;
  /** "Rerolled from 4 and 5", "Overruled from Miss". */
  note: string;
  /** Whether one of the story's lines holds it, so that it is drawn there and not at the top. */
  isInline: boolean;
}

export interface Die {
  face: number;
  /** 0 for a die with faces of its own. */
  sides: number;
  /** It was thrown, but does not count. */
  dropped: boolean;
  /** What the rules call it, if the roll has dice of several names. */
  name: string;
  /** The total is compared with it. */
  opposes: boolean;
}

export interface LogEntry {
  id: number;
  kind: "move" | "change" | "note" | "roll" | "period";
  actor: string;
  title: string;
  /** ISO 8601. */
  time: string;
  rolls: Roll[];
  /** What happened, less the rolls and the changes. */
  lines: Line[];
  changes: Line[];
  because: string;
  hidden: string;
  /** The GM may undo any step. A player may undo the latest, if it is their own and threw no dice. */
  canUndo: boolean;
}

/** `text` is the same to copy. If it `hasHidden`, the whole one has more than the other. */
export interface Recap {
  steps: RecapStep[];
  text: string;
  hasHidden: boolean;
}

export interface RecapStep {
  actor: string;
  title: string;
  /** How it came out, if one roll decides that. */
  result: string;
  tone: Tone;
  hidden: string;
  lines: Line[];
}

export interface Detail {
  /** The step as it was played, and then each roll's sum, term by term. */
  rolls: Roll[];
  lines: Line[];
  arithmetic: { title: string; terms: Modifier[]; result: string }[];
  card: string | null;
  rulings: Rulings | null;
}

// ---------------------------------------------------------------------------------------------------- the GM's board

export interface Board {
  /** Null where the table is on one device, which nobody can join. */
  invite: Invite | null;
  seats: Seat[];
  /** Who a sheet can be given to. */
  holders: { value: string; label: string }[];
  /** The moves that players have open. The GM can `adjust` their `editable` inputs. */
  drafts: Preview[];
  /** The ids of the moves and random tables that need no sheet. */
  moves: string[];
  /** "End the scene". */
  periods: { id: string; label: string }[];
  /** What `redo` would put back. */
  redo: string;
  settings: Input[];
  canClose: boolean;
  /** As in the lobby. */
  opensWorkbench: boolean;
}

/** `qr` has a string of 0s and 1s for each row, with no margin. `note` says if phones cannot reach the link. */
export interface Invite {
  link: string;
  qr: string[];
  note: string;
}

export interface Seat {
  id: string;
  name: string;
  sheet: string | null;
  online: boolean;
}
