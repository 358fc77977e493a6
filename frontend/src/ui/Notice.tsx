import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

import { withArrows } from "./format";

export type Tone = "plain" | "accent" | "good" | "warn" | "bad";

const ICONS = { plain: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  title?: string;
  /** The next step, as buttons. */
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = "plain", title, action, children }: NoticeProps) {
  const Icon = ICONS[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === "bad" ? "alert" : undefined}>
      <Icon size={16} />
      <div className="stack tight grow">
        {title && <strong>{title}</strong>}
        <div>{typeof children === "string" ? withArrows(children) : children}</div>
        {action && <div className="row wrap">{action}</div>}
      </div>
    </div>
  );
}

/** The notices of an answer from the server. */
export function Notices({ notices, tone }: { notices: readonly { message: string }[]; tone?: Tone }) {
  return notices.map(({ message }, index) => (
    <Notice key={index} tone={tone}>
      {message}
    </Notice>
  ));
}

/** The same behind one line, such as "3 notices about the data". */
export function FoldedNotices({ notices, summary }: { notices: readonly { message: string }[]; summary: string }) {
  if (!notices.length) return null;
  return (
    <details>
      <summary>{summary}</summary>
      <div className="stack tight">
        <Notices notices={notices} />
      </div>
    </details>
  );
}

/** Why a request was refused; nothing when it was not. */
export function ProblemMessage({ error }: { error: Error | null | undefined }) {
  return error && <Notice tone="bad">{error.message}</Notice>;
}

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  );
}
