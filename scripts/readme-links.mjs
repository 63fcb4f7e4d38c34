// A package's README links to the manual, which its tarball lacks.
import { posix } from "node:path";

/** Code, which is left alone, or a link or an image: its mark, text and target. */
const CODE_OR_LINK = /```.*?```|`[^`]*`|(!?)\[((?:`[^`]*`|[^[\]`])*)\]\(([^)\s]+)\)/gs;

/**
 * Points each relative link to a file that is not packed at that file in the repository, at the packed commit. Where the
 * repository is not known, the link becomes text that names the file.
 */
export function relink(readme, { directory, packedFiles, repository }) {
  return readme.replace(CODE_OR_LINK, (whole, imageMark, text, target) => {
    if (target === undefined || /^([a-z][a-z\d+.-]*:|#|\/\/)/i.test(target)) return whole;
    const [path] = target.split("#");
    if (packedFiles.includes(posix.normalize(path))) return whole;
    const file = posix.join(path.startsWith("/") ? "." : directory, path);
    if (!repository) return `${text} (\`${file}\` in the repository)`;
    const view = imageMark ? "raw" : "blob";
    return `${imageMark}[${text}](${repository.url}/${view}/${repository.commit}/${file}${target.slice(path.length)})`;
  });
}
