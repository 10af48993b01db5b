// Requests to the hub, over a channel that may drop at any time. A request keeps its id until it is answered, and is
// sent again after each reconnect. The hub knows the id, so nothing is lost and nothing is done twice.
import type { Message, Method, Methods, Problem, Request } from "../protocol";
import { applyView, state, toast, update } from "../state";
import { currentToken, forgetToken, keepAsGm, returnToSeat } from "./tokens";
import { type Channel, transport } from "./transport";

const SILENCE_MS = 6000;
const MOST_PATIENCE = 4;
const SLOW_SILENCE_MS = 45000;
const PING_EVERY_MS = 20000;
const LONGEST_RETRY_MS = 3000;

export class Refusal extends Error {
  constructor(readonly problem: Problem) {
    super([problem.message, problem.help].filter(Boolean).join(" "));
  }
}

interface Unanswered {
  request: Request;
  isSlow: boolean;
  resolve(result: never): void;
  reject(refusal: Refusal): void;
}

const unanswered = new Map<string, Unanswered>();
const prefix = crypto.getRandomValues(new Uint32Array(3)).join("-");
let count = 0;
let channel: Channel | null = null;
let hello = { id: "", token: null as string | null };
let isReady = false;
let failures = 0;
// A hub that is only slow must get longer each time, or it would never be heard.
let silences = 0;
let retry = 0;
let watchdog = 0;

export const newId = () => `${prefix}-${++count}`;

/** The workbench's pushes go here. Its protocol is its own. */
export const benchListeners = new Set<(push: never) => void>();

export const call = <M extends Method>(method: M, params: Methods[M]["params"]) =>
  callAny(method, params) as Promise<Methods[M]["result"]>;

/** One that `isSlow` may keep the hub busy for longer than a dead socket is usually given. */
export function callAny(method: string, params: object, isSlow = false): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const request = { id: newId(), method, params } as Request;
    unanswered.set(request.id, { request, isSlow, resolve, reject });
    if (isReady) send(request);
  });
}

export function connect(): void {
  disconnect();
  const token = transport.ownToken ?? currentToken();
  if (!token) {
    update({ connection: "refused" });
    return;
  }
  hello = { id: newId(), token };
  channel = transport.open({
    opened: () => send({ id: hello.id, method: "hello", params: { token } }),
    received,
    closed: lost,
  });
  expectSomething();
}

/** A phone that has slept often holds a socket that looks open and is dead. Only silence after a ping shows it. */
export function stayConnected(): void {
  const check = () => {
    if (document.hidden || state.connection === "refused") return;
    if (isReady) send({ id: newId(), method: "ping", params: {} });
    else if (!channel) connect();
  };
  document.addEventListener("visibilitychange", check);
  addEventListener("online", check);
  setInterval(check, PING_EVERY_MS);
  connect();
}

function send(request: Request): void {
  channel?.send(request);
  expectSomething();
}

function expectSomething(): void {
  if (transport.ownToken) return;
  const isSlow = [...unanswered.values()].some((each) => each.isSlow);
  watchdog ||= setTimeout(
    () => {
      silences++;
      lost();
    },
    (isSlow ? SLOW_SILENCE_MS : SILENCE_MS) * Math.min(1 + silences, MOST_PATIENCE),
  );
}

function stopExpecting(): void {
  clearTimeout(watchdog);
  watchdog = 0;
}

function disconnect(): void {
  channel?.close();
  channel = null;
  isReady = false;
  clearTimeout(retry);
  stopExpecting();
}

function lost(): void {
  disconnect();
  update({ connection: "lost" });
  retry = setTimeout(connect, Math.min(200 * 2 ** failures++, LONGEST_RETRY_MS));
}

function received(message: Message | { push: "bench" }): void {
  stopExpecting();
  if ("push" in message) {
    if (message.push === "bench") for (const listener of benchListeners) listener(message as never);
    else if (message.push === "preview") update({ pushed: message.preview });
    else if ((message.you ?? state.you)?.role === "guest" && message.game && returnToSeat(message.game.id)) connect();
    else applyView(message);
  } else if ("error" in message && message.error.code === "bad-token") {
    turnedAway(message.error);
  } else if (message.id === hello.id) {
    if ("error" in message) lost();
    else greeted();
  } else {
    const waiting = unanswered.get(message.id ?? "");
    unanswered.delete(message.id ?? "");
    if ("result" in message) waiting?.resolve(message.result as never);
    else if (waiting) waiting.reject(new Refusal(message.error));
    else if (message.id === null) toast(message.error.message, "problem");
  }
}

function greeted(): void {
  isReady = true;
  failures = silences = 0;
  if (state.you?.role === "gm" && !transport.ownToken) keepAsGm();
  for (const { request } of unanswered.values()) send(request);
  update({ connection: "open", visit: state.visit + 1 });
}

function turnedAway(problem: Problem): void {
  const token = isReady ? currentToken() : hello.token;
  const wasSeated = state.you?.role === "player" || Boolean(state.join?.askedFor);
  disconnect();
  for (const { reject } of unanswered.values()) reject(new Refusal(problem));
  unanswered.clear();
  update({ you: null, dialogs: [], refusal: problem });
  if (!forgetToken(token)) {
    update({ connection: "refused" });
    return;
  }
  if (wasSeated) toast(problem.message);
  connect();
}
