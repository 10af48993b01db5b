// The dialogs that change a sheet by hand.
import { useState } from "preact/hooks";
import { useAction } from "../connection/actions";
import { AnyControl, isComplete } from "../controls/AnyControl";
import { chosenIn } from "../controls/Choices";
import { TextArea, TextBox } from "../controls/simple";
import type { Control, Field, Item, Value } from "../protocol";
import { Action, Button } from "../ui/Button";
import { Dialog, openDialog, useClose } from "../ui/Dialog";

export const editField = (field: Field) => openDialog(<FieldEditor field={field} />);

/** It keeps the field as it was when it opened, so that the hub can tell if someone else has changed it since. */
function FieldEditor({ field }: { field: Field }) {
  const { control } = field;
  const [value, setValue] = useState(field.value);
  const [act, isBusy] = useAction();
  const close = useClose();
  const save = async () => {
    if (value === field.value || (await act("set", { field: field.id, value, was: field.value }))) close();
  };
  const footer = control && (
    <Button look="primary" isDisabled={isBusy || !isComplete(control, value)}>
      Save
    </Button>
  );
  return (
    <Dialog title={field.label} onSubmit={save} footer={footer}>
      {field.about && <p class="about">{field.about}</p>}
      <div class="editor">
        {control?.type === "text" ? (
          <TextArea label={field.label} placeholder="Write it here" value={String(value ?? "")} onChange={setValue} />
        ) : control ? (
          <AnyControl label={field.label} control={control} value={value} onChange={setValue} isRoomy isFirst />
        ) : (
          <b class="big">{field.text}</b>
        )}
      </div>
      {field.working && <p class="about">{field.working}</p>}
    </Dialog>
  );
}

interface AdderProps {
  field: string;
  label: string;
  control: Control;
  about?: string;
  /** What an empty text box says. */
  hint?: string;
}

export function ItemAdder({ field, label, control, about, hint }: AdderProps) {
  const [value, setValue] = useState<Value>(null);
  const [act, isBusy] = useAction();
  const close = useClose();
  const footer = (
    <Button look="primary" isDisabled={isBusy || !chosenIn(value).length}>
      Add
    </Button>
  );
  return (
    <Dialog
      over="Add to"
      title={label}
      footer={footer}
      onSubmit={async () => (await act("addItem", { field, value })) && close()}
    >
      {about && <p class="about">{about}</p>}
      <AnyControl
        label={label}
        control={control}
        value={value}
        onChange={setValue}
        placeholder={hint}
        isRoomy
        isFirst
      />
    </Dialog>
  );
}

export function ItemDialog({ item, over }: { item: Item; over: string }) {
  const close = useClose();
  const footer = item.remove && (
    <Action look="danger" method="removeItem" params={{ item: item.remove }} onDone={close}>
      Remove
    </Action>
  );
  return (
    <Dialog over={over} title={item.label} footer={footer}>
      {item.about && <p class="prose">{item.about}</p>}
    </Dialog>
  );
}

export function Renamer({ id, name: old }: { id: string; name: string }) {
  const [name, setName] = useState(old);
  const [act, isBusy] = useAction();
  const close = useClose();
  const save = async () => {
    if (name === old || (await act("rename", { sheet: id, name }))) close();
  };
  const footer = (
    <Button look="primary" isDisabled={isBusy || !name.trim()}>
      Save
    </Button>
  );
  return (
    <Dialog over="Rename" title={old} onSubmit={save} footer={footer}>
      <TextBox label="Name" isFirst value={name} onChange={setName} />
    </Dialog>
  );
}
