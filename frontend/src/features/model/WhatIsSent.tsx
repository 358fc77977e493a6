import type { Schemas } from "@/api/client";
import { Context } from "@/features/workspace/About";
import { useRevisionQuery } from "@/session";
import { Dialog, listed, Loaded, Notice } from "@/ui";

import styles from "./Model.module.css";

interface WhatIsSentProps {
  model: Schemas["LanguageModel"];
  x: string;
  y: string;
  onClose: () => void;
}

export function WhatIsSent({ model, x, y, onClose }: WhatIsSentProps) {
  const query = useRevisionQuery("model/prompts", { query: { x, y } });
  return (
    <Dialog title="What is sent" onClose={onClose}>
      <div className="stack">
        <p>
          This goes to {model.name} at {model.host}, and then again with {x} and {y} swapped.
        </p>
        <Context />
        <Loaded query={query}>
          {({ prompts: [messages], undescribed }) => (
            <>
              {undescribed.length > 0 && (
                <Notice tone="warn">
                  {`The model will know ${listed(undescribed)} only by name. Add descriptions under Data.`}
                </Notice>
              )}
              <pre className={styles.message}>{messages?.[1]?.content}</pre>
              <details>
                <summary>The instructions that come before it</summary>
                <pre className={styles.message}>{messages?.[0]?.content}</pre>
              </details>
            </>
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}
