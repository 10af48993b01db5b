// The GM's say over a roll.
import type { ComponentType } from "preact";
import { useQuery } from "../connection/actions";
import type { Ruling, Rulings } from "../protocol";
import { Button } from "../ui/Button";
import { Dialog, openDialog } from "../ui/Dialog";
import { Overrule } from "./Overrule";
import { Reroll } from "./Reroll";

type Target = { step: number } | { question: number };

export interface RulingProps {
  ruling: Ruling;
  target: Target;
}

export function RulingButtons({ rulings, target }: { rulings: Rulings; target: Target }) {
  const button = (title: string, Form: ComponentType<RulingProps>) => (
    <Button look="quiet" onClick={() => openDialog(<Fetched title={title} target={target} Form={Form} />)}>
      {title}
    </Button>
  );
  return (
    <>
      {rulings.canOverrule && button("Overrule", Overrule)}
      {rulings.canReroll && button("Reroll", Reroll)}
    </>
  );
}

function Fetched({ title, target, Form }: { title: string; target: Target; Form: ComponentType<RulingProps> }) {
  const { result, problem } = useQuery("ruling", target);
  if (result) return <Form ruling={result} target={target} />;
  return problem ? (
    <Dialog title={title}>
      <p class="refusal">{problem}</p>
    </Dialog>
  ) : null;
}
