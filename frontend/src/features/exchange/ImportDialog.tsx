import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FolderOpen } from "lucide-react";
import { useState } from "react";
import { FileTrigger } from "react-aria-components";

import { api, call } from "@/api/client";
import { useChange, useSession } from "@/session";
import { Button, count, Dialog, Notice, Notices, ProblemMessage, Select, TextArea, toastProblem } from "@/ui";

import styles from "./Exchange.module.css";
import { READ_FORMATS, type ReadFormat } from "./files";
import { asChoices, NO_ANSWERS, unanswered } from "./importAnswers";
import { ImportQuestions } from "./ImportQuestions";
import { WhatWasRead } from "./WhatWasRead";

export function ImportDialog({ pasted = "", onClose }: { pasted?: string; onClose: () => void }) {
  const { session, path } = useSession();
  const [text, setText] = useState(pasted);
  const [filename, setFilename] = useState<string>();
  const [chosenFormat, setFormat] = useState<ReadFormat | "">("");
  const [answers, setAnswers] = useState(NO_ANSWERS);
  const body = { text, format: chosenFormat || null, ...asChoices(answers) };
  const preview = useQuery({
    queryKey: ["session", session.id, "import", body, session.revision],
    queryFn: ({ signal }) =>
      call(api.POST("/api/v1/sessions/{session_id}/import-preview", { params: { path }, body, signal })),
    enabled: text.trim() !== "",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const replace = useChange(
    (settled: string, base_revision) =>
      call(
        api.PUT("/api/v1/sessions/{session_id}/graph", {
          params: { path },
          body: { base_revision, text: settled, filename, format: "dagitty", latent: [] },
        }),
      ),
    { inline: true },
  );
  const found = text.trim() ? preview.data : undefined;
  const detected = !chosenFormat && READ_FORMATS.find(({ value }) => value === found?.format)?.label;
  const open = found ? unanswered(found, answers) : 0;

  function take(newText: string) {
    setText(newText);
    setFilename(undefined);
    setAnswers(NO_ANSWERS);
  }

  const footer = (
    <>
      <span className="muted grow" role="status">
        {found &&
          (open
            ? `${count(open, "question")} to answer first.`
            : `${count(found.edges.length, "edge")} will replace the graph’s ${session.edges.length}. You can undo it.`)}
      </span>
      <Button onPress={onClose}>Cancel</Button>
      <Button
        variant="primary"
        isDisabled={!found || open > 0 || found.obstacle !== null || preview.isPlaceholderData}
        isPending={replace.isPending}
        onPress={() => found && replace.mutate(found.text, { onSuccess: onClose })}
      >
        Import
      </Button>
    </>
  );
  return (
    <Dialog title="Import a graph" width="wide" onClose={onClose} footer={footer}>
      <div className="row bottom">
        <Select
          className="grow"
          label="Format"
          placeholder={`Detect${detected ? ` (${detected})` : ""}`}
          options={READ_FORMATS}
          value={chosenFormat}
          onChange={setFormat}
        />
        <FileTrigger
          onSelect={(files) =>
            void files?.[0]
              ?.text()
              .then(take)
              .then(() => setFilename(files[0]?.name.slice(-200)), toastProblem)
          }
        >
          <Button icon={FolderOpen}>Choose a file</Button>
        </FileTrigger>
      </div>
      <TextArea
        label="The graph"
        hideLabel
        className={styles.code}
        rows={6}
        placeholder="Paste the graph here, such as:  dag { rain -> soil -> growth }"
        spellCheck={false}
        value={text}
        onChange={take}
      />
      {found && <ImportQuestions found={found} answers={answers} onChange={setAnswers} />}
      {found && <WhatWasRead found={found} />}
      <Notices notices={found?.notices ?? []} />
      {!open && found?.obstacle && <Notice tone="bad">{found.obstacle}</Notice>}
      <ProblemMessage error={preview.error ?? replace.error} />
    </Dialog>
  );
}
