import { useEffect, useState } from "preact/hooks";

/** Loads a part of the site once it is wanted. */
export function useModule<Module>(
  isWanted: boolean,
  load: () => Promise<Module>,
): { module?: Module; hasFailed?: true } {
  const [state, setState] = useState<{ module?: Module; hasFailed?: true }>({});
  useEffect(() => {
    if (isWanted)
      load().then(
        (module) => setState({ module }),
        () => setState({ hasFailed: true }),
      );
  }, [isWanted]);
  return state;
}
