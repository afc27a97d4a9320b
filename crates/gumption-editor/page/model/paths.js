// Paths as the server gives them: from the project's folder, with `/` between the parts.

/** How the file `from` names the file `to`. @param {string} from @param {string} to */
export function relativePath(from, to) {
  const [folders, parts] = [from.split("/").slice(0, -1), to.split("/")];
  let shared = 0;
  while (shared < folders.length && shared < parts.length - 1 && folders[shared] === parts[shared]) shared++;
  return [...folders.slice(shared).map(() => ".."), ...parts.slice(shared)].join("/");
}

/** The one spelling of a typed path, so that a file never has two buffers. @param {string} path */
export function plainPath(path) {
  /** @type {string[]} */
  const parts = [];
  for (const part of path.trim().split(/[/\\]/)) {
    if (part === ".." && parts.at(-1) && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && (part || parts.length === 0)) parts.push(part);
  }
  return parts.join("/");
}

/** With its `/`, or empty at the top. @param {string} path */
export const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

/** Without its ending. @param {string} path */
export const stem = (path) => path.replace(/(\.test| \(as run\))?\.[^./]*$/, "");
