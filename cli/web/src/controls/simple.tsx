import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { NumberControl } from "../protocol";
import { Button } from "../ui/Button";
import { figure } from "../ui/helpers";

export interface ControlProps<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

export function Switch({
  label,
  value,
  onChange,
  isDisabled,
  children,
}: ControlProps<boolean> & { isDisabled?: boolean; children?: ComponentChildren }) {
  return (
    <button
      type="button"
      role="switch"
      class="switch"
      aria-checked={value}
      disabled={isDisabled}
      onClick={() => onChange(!value)}
    >
      <span>{children ?? label}</span>
      <i />
    </button>
  );
}

export function Stepper({ label, value, onChange, control }: ControlProps<number | null> & { control: NumberControl }) {
  const low = control.low ?? Number.MIN_SAFE_INTEGER;
  const high = control.high ?? Number.MAX_SAFE_INTEGER;
  // What is being typed, which may not be a number yet.
  const [typed, setTyped] = useState<string | null>(null);
  useEffect(() => setTyped((text) => (text !== null && parsed(text) === value ? text : null)), [value]);
  const step = (by: number) => onChange(Math.min(high, Math.max(low, (value ?? 0) + by)));
  return (
    <div class="stepper">
      <Button
        icon="minus"
        label={`Less: ${label}`}
        isDisabled={value !== null && value <= low}
        onClick={() => step(-1)}
      />
      <input
        aria-label={label}
        inputMode={low < 0 ? "text" : "numeric"}
        autoComplete="off"
        placeholder="–"
        value={typed ?? (value === null ? "" : figure(value, control.signed))}
        onFocus={(event) => event.currentTarget.select()}
        onBlur={() => setTyped(null)}
        onInput={({ currentTarget: { value: text } }) => {
          setTyped(text);
          // One that is out of range is passed on too, so that the hub can say what the range is.
          const number = parsed(text);
          if (number !== null) onChange(number);
        }}
      />
      <Button
        icon="plus"
        label={`More: ${label}`}
        isDisabled={value !== null && value >= high}
        onClick={() => step(1)}
      />
    </div>
  );
}

const parsed = (text: string) => (/^\s*[-+−]?\d{1,15}\s*$/.test(text) ? Number(text.replace("−", "-")) : null);

interface TextProps extends ControlProps<string> {
  placeholder?: string;
  /** It takes the focus when its dialog opens. */
  isFirst?: boolean;
  /** It takes the focus as soon as it appears. */
  takesFocus?: boolean;
  onEnter?: () => void;
}

export function TextBox({ label, value, onChange, placeholder, isFirst, takesFocus, onEnter }: TextProps) {
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (takesFocus) box.current?.focus();
  }, [takesFocus]);
  return (
    <input
      ref={box}
      class="text-box"
      aria-label={label}
      placeholder={placeholder}
      autoComplete="off"
      data-first={isFirst || undefined}
      value={value}
      onFocus={(event) => event.currentTarget.select()}
      onInput={(event) => onChange(event.currentTarget.value)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || !onEnter || event.isComposing) return;
        event.preventDefault();
        onEnter();
      }}
    />
  );
}

/** For longer words, which may have several lines. Until they do, Enter sends them, and Shift-Enter starts a line. */
export function TextArea({ label, value, onChange, placeholder }: ControlProps<string> & { placeholder: string }) {
  return (
    <textarea
      class="text-box"
      rows={3}
      aria-label={label}
      placeholder={placeholder}
      data-first
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.shiftKey || event.isComposing || value.includes("\n")) return;
        event.preventDefault();
        event.currentTarget.form?.querySelector<HTMLElement>("[type=submit]")?.click();
      }}
    />
  );
}
