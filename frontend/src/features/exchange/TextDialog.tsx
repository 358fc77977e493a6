import { Copy } from "lucide-react";
import { useState } from "react";

import { useSession } from "@/session";
import { Button, Dialog, Notices, ProblemMessage, Select, TextArea, toast, toastProblem } from "@/ui";

import { DownloadButton } from "./DownloadButton";
import styles from "./Exchange.module.css";
import { GRAPH_FORMATS, useExportedText } from "./files";

const FORMATS = [
  ...GRAPH_FORMATS,
  { value: "lavaan", label: "lavaan model" },
  { value: "r", label: "R script (dagitty)" },
  { value: "python", label: "Python script (DoWhy)" },
] as const;

export function TextDialog({ onClose }: { onClose: () => void }) {
  const { hasData } = useSession();
  const [format, setFormat] = useState<(typeof FORMATS)[number]["value"]>("dagitty");
  const { data, error } = useExportedText({ format });
  const text = data?.text ?? "";

  const footer = (
    <>
      {hasData && ["lavaan", "r", "python"].includes(format) && (
        <DownloadButton query={{ format: "rows" }} label="The session’s rows after filters and transforms">
          Rows as CSV
        </DownloadButton>
      )}
      {isSecureContext && (
        <Button
          icon={Copy}
          isDisabled={!data}
          onPress={() => void navigator.clipboard.writeText(text).then(() => toast("Copied."), toastProblem)}
        >
          Copy
        </Button>
      )}
      <DownloadButton query={{ format }} variant="primary">
        Save
      </DownloadButton>
    </>
  );
  return (
    <Dialog title="Export a graph file or script" width="wide" onClose={onClose} footer={footer}>
      <Select label="Format" options={FORMATS} value={format} onChange={setFormat} />
      <TextArea label="The file" hideLabel className={styles.code} rows={14} readOnly value={text} />
      <Notices notices={data?.notices ?? []} tone="warn" />
      <ProblemMessage error={error} />
    </Dialog>
  );
}
