import { Check, Copy } from "lucide-react";
import { useRef, useState } from "react";

import { Button } from "./Button";
import { toastProblem } from "./Toasts";

/** A link or a token, with a button that copies it. */
export function Copyable({ label, text }: { label: string; text: string }) {
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState<string>();
  function copy() {
    input.current?.select();
    // Browsers offer the clipboard only over TLS and on loopback. Elsewhere the selection is ready for Ctrl+C.
    if (isSecureContext) void navigator.clipboard.writeText(text).then(() => setCopied(text), toastProblem);
  }
  return (
    <div className="row">
      <input
        ref={input}
        className="input copyable"
        aria-label={label}
        readOnly
        value={text}
        onFocus={(event) => event.target.select()}
      />
      <Button icon={copied === text ? Check : Copy} onPress={copy}>
        {copied === text ? "Copied" : isSecureContext ? "Copy" : "Select"}
      </Button>
    </div>
  );
}
