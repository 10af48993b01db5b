// What is on the table just now: moves that players have open, moves that wait, and on a phone the latest roll.
import { PlayersDraft } from "../board/PlayersDraft";
import type { Waiting } from "../protocol";
import { useAppState } from "../state";
import { latestRoll } from "./Dice";
import { Results } from "./Results";
import { SetUpMove } from "./SetUpMove";
import { Page, Slip } from "./Slip";
import { WaitingMove } from "./WaitingMove";

interface TrayProps {
  isWide: boolean;
  showsLatest: boolean;
  page: string;
}

export function Tray({ isWide, showsLatest, page }: TrayProps) {
  const { waiting, setUps, board, caused } = useAppState();
  const isUrgent = (each: Waiting) => each.forYou || each.id === caused?.question || (each.mine && !board);
  const asked = waiting.filter((each) => each.forYou);
  const first = asked.find((each) => each.id === caused?.question) ?? asked[0] ?? waiting.find(isUrgent);
  return (
    <Page.Provider value={isWide ? "" : page}>
      <section class="tray" aria-label="In play">
        {waiting.map((each) => (
          <Slip
            key={each.id}
            actor={each.isCreation ? "" : each.actor}
            title={each.title}
            roll={latestRoll(each.rolls)}
            status={each.forYou ? "Your call" : each.status}
            isUrgent={each.forYou}
            startsOpen={isWide || each === first}
          >
            <WaitingMove waiting={each} />
          </Slip>
        ))}
        {setUps.map((each) => (
          <SetUpMove key={JSON.stringify(each)} setUp={each} />
        ))}
        {board?.drafts.map((draft) => (
          <Slip key={draft.draft} actor={draft.actor} title={draft.title} status="About to play" startsOpen={isWide}>
            <PlayersDraft preview={draft} />
          </Slip>
        ))}
        <p class="unseen" role="status">
          {first?.forYou && `Your call. ${first.title}: ${first.input?.prompt}`}
          {!board && setUps[0]?.status}
        </p>
        <Results page={page} isShown={showsLatest && !first && (Boolean(board) || !setUps.length)} />
      </section>
    </Page.Provider>
  );
}
