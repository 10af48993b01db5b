import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { useAppState } from "../state";
import { Dialogs } from "../ui/Dialog";
import { Cover } from "./Cover";
import { Creation, Join } from "./Join";
import { Lobby } from "./Lobby";
import { Table } from "./Table";
import { openWorkbench, startsAtWorkbench } from "./workbench";

export function App() {
  const { you, game, waiting } = useAppState();
  const isAsked = waiting.some((each) => each.forYou);
  useEffect(() => {
    document.title = [isAsked && "Your call", you?.name, game?.table ?? "Movebook"].filter(Boolean).join(" · ");
  }, [isAsked, you?.name, game?.table]);
  useEffect(() => {
    if (isAsked) navigator.vibrate?.(60);
  }, [isAsked]);
  return (
    <>
      <Screen />
      <Dialogs />
    </>
  );
}

function Screen() {
  const { connection, refusal, you, lobby, game, join, waiting, workbench: Workbench } = useAppState();
  const [isFetching, setFetching] = useState(false);
  const isGm = you?.role === "gm";
  useLayoutEffect(() => {
    if (!isGm || Workbench || !startsAtWorkbench()) return;
    setFetching(true);
    openWorkbench().then(() => setFetching(false));
  }, [isGm]);
  if (connection === "refused") {
    return (
      <Cover title="You need a link to join" about={refusal?.message}>
        <p class="prose">{refusal?.help || "Scan the code on the GM's screen, or ask them for the link."}</p>
      </Cover>
    );
  }
  if (!you) {
    return connection === "lost" ? (
      <Cover title="Looking for the table…">
        <p class="prose">
          It will open as soon as it answers. Is this device on the same network as the GM's computer? If it is, scan
          their code again.
        </p>
      </Cover>
    ) : null;
  }
  if (Workbench && isGm) return <Workbench />;
  if (isFetching) return null;
  if (lobby) return <Lobby lobby={lobby} />;
  if (!game) {
    return (
      <Cover title="Your table is not open" about="This page goes on by itself when the GM opens it.">
        <p class="prose">If they have started another table, scan its code.</p>
      </Cover>
    );
  }
  const creation = waiting.find((each) => each.isCreation && each.mine);
  if (you.role === "player" && !you.sheet && creation) return <Creation game={game} waiting={creation} />;
  if (join && you.role !== "gm") return <Join game={game} join={join} />;
  return <Table key={`${game.id} ${you.role}`} game={game} you={you} />;
}
