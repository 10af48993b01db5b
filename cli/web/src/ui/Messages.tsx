import { useEffect, useState } from "preact/hooks";
import { MoveButtons } from "../move/MoveList";
import { dismissToast, update, useAppState } from "../state";
import { Button } from "./Button";

/** What must be seen over anything else, so it is drawn in the top dialog if there is one. */
export function Messages() {
  const { toasts, connection, you, waiting, dialogs } = useAppState();
  const asked = dialogs.length ? waiting.find((each) => each.forYou) : undefined;
  const [wasAsked] = useState(asked?.id);
  return (
    <div class="messages" role="status">
      {connection === "lost" && you && <Offline isGm={you.role === "gm"} />}
      {asked && asked.id !== wasAsked && (
        <button type="button" class="called" onClick={() => update({ dialogs: [] })}>
          <b>Your call:</b> {asked.title}. Leave this to answer.
        </button>
      )}
      <News />
      <div class="toasts">
        {toasts.map(({ id, text, tone }) => (
          <div key={id} class={`toast ${tone}`}>
            <p>{text}</p>
            <Button look="quiet" icon="close" label="Dismiss" onClick={() => dismissToast(id)} />
          </div>
        ))}
      </div>
    </div>
  );
}

const PATIENCE_MS = 15000;

/** A page cannot tell a computer that is off from one that has a new address. */
function Offline({ isGm }: { isGm: boolean }) {
  const [isLong, setLong] = useState(false);
  const { game } = useAppState();
  useEffect(() => {
    const timer = setTimeout(() => setLong(true), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, []);
  const help = isGm
    ? "Check that Movebook is still running in its terminal."
    : `If the others are playing, scan the ${game?.gm ?? "GM"}’s code again and tap your name.`;
  return isLong ? (
    <p class="notice warning">The table does not answer, and this page is still trying. {help}</p>
  ) : (
    <p class="offline">Reconnecting to the table…</p>
  );
}

const MOST_NEW_MOVES = 3;

/** A new move can be played from here at once. */
function News() {
  const { game, news, sheets, you } = useAppState();
  if (!game || !news) return null;
  const own = sheets.find((sheet) => sheet.id === you?.sheet);
  const moves = game.moves.filter(({ id }) => news.moves.includes(id) && own?.moves.includes(id));
  const dismiss = () => update({ news: null });
  return (
    <div class="news" key={game.version}>
      <div>
        <p>
          <b>◆ The rules have changed.</b> {news.text}
        </p>
        {own && moves.length > 0 && (
          <MoveButtons moves={moves.slice(0, MOST_NEW_MOVES)} actor={own.id} onOpen={dismiss} />
        )}
      </div>
      <Button look="quiet" icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}
