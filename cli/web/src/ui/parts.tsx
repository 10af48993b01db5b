// The small pieces that every screen is made of.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { classes } from "./helpers";
import { Icon } from "./Icon";

interface PanelProps {
  title: string;
  /** Set at the far end of the heading. */
  aside?: ComponentChildren;
  class?: string;
  children?: ComponentChildren;
}

export function Panel({ title, aside, children, ...props }: PanelProps) {
  return (
    <section class={classes("panel", props.class)}>
      {title && (
        <div class="panel-head">
          <h2>{title}</h2>
          {aside}
        </div>
      )}
      {children}
    </section>
  );
}

interface FoldProps {
  title: string;
  startsOpen?: boolean;
  children: ComponentChildren;
}

/** What is folded away is not drawn, and so asks nothing of the hub. */
export function Fold({ title, startsOpen = false, children }: FoldProps) {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <div class="fold">
      <button type="button" class="fold-head" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span>{title}</span>
        <Icon name="down" />
      </button>
      {isOpen && children}
    </div>
  );
}

interface RowProps {
  title: ComponentChildren;
  about?: string;
  isFaint?: boolean;
  onClick: () => void;
}

/** A line of a list that leads somewhere. */
export function Row({ title, about, isFaint, onClick }: RowProps) {
  return (
    <button type="button" class={classes("row", isFaint && "faint")} onClick={onClick}>
      <span>
        <b>{title}</b> {about && <span class="about">{about}</span>}
      </span>
      <Icon name="next" />
    </button>
  );
}

/** A question, with any advice that follows its question mark set smaller. */
export function Prompt({ text }: { text: string }) {
  const [, question = text, advice] = /^(.*?\?) (.+)$/s.exec(text) ?? [];
  return (
    <>
      {question} {advice && <span class="about">{advice}</span>}
    </>
  );
}

export function HouseMark({ from }: { from: string }) {
  return from ? (
    <span class="house-mark" role="img" aria-label="House rule" title={from}>
      ◆
    </span>
  ) : null;
}

export function HiddenMark({ label }: { label: string }) {
  return label ? (
    <span class="hidden-mark" role="img" aria-label={label} title={label}>
      <Icon name="hidden" />
    </span>
  ) : null;
}
