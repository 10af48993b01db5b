import type { ExtraProps } from "../screens/workbench";
import { Button } from "../ui/Button";
import { copyText } from "../ui/copy";
import { Dialog, openDialog } from "../ui/Dialog";
import { isSame } from "./database";
import { linkTo, type Shared } from "./link";
import { FIRST_FILE, folderOf, nameOf } from "./names";
import * as work from "./work";

const LONGEST_FOR_A_CHAT = 2000;

export function Share({ file, name, text }: ExtraProps) {
  if (!file?.startsWith("own:")) return null;
  return <Button onClick={() => openDialog(<ShareDialog name={name} text={text} />)}>Share</Button>;
}

function ShareDialog({ name, text }: Shared) {
  let link: string;
  try {
    if (work.files().has(folderOf(name) + FIRST_FILE)) {
      throw new Error("This file is one part of a game, and means nothing alone. Write your change as a house rule.");
    }
    link = linkTo({ name: nameOf(name), text });
  } catch (error) {
    return (
      <Dialog over={name} title="This cannot be shared as a link">
        <p class="prose">{(error as Error).message}</p>
      </Dialog>
    );
  }
  const footer = (
    <Button look="primary" onClick={() => copyText(link)}>
      Copy the link
    </Button>
  );
  return (
    <Dialog over={name} title="Share as a link" footer={footer}>
      <div class="stack">
        <p class="prose">
          The link holds this whole file as it is now, comments included. Anyone who opens it can read it and play it.
        </p>
        {basesAtHome(name, text).map((base) => (
          <p key={base} class="notice warning">
            It builds on {base}, which is not in the link. Others do not have it as you do.
          </p>
        ))}
        {link.length > LONGEST_FOR_A_CHAT && (
          <p class="notice warning">
            The link has {link.length.toLocaleString("en")} characters. A chat may cut it short.
          </p>
        )}
        <output class="share-link" aria-label="The link">
          {link}
        </output>
      </div>
    </Dialog>
  );
}

/** Those of the visitor's own files that it extends. A shared file arrives at the top of the folder. */
function basesAtHome(name: string, text: string): string[] {
  const names = (text.match(/^extends .*/gim) ?? []).flatMap((line) =>
    [...line.matchAll(/["“]([^"”,]+)["”]/g)].map((found) => found[1] ?? ""),
  );
  const files = work.files();
  return names.filter((base) => {
    const wanted = (folderOf(name) + base).replace(/(^|\/)\.\//g, "$1").replace(/[^/]+\/\.\.\//g, "");
    const found = [...files.keys()].filter(
      (path) => [wanted, `${wanted}.rules`].includes(path) || path.startsWith(`${wanted}/`),
    );
    return found.some((path) => folderOf(name) || !isSame(files.get(path), work.publishedAs(path)));
  });
}
