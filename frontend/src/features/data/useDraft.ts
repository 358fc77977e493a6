/** A specification being edited, with what the server makes of it. */
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, call, type Schemas } from "@/api/client";

import { readAnotherWay, type Dataset, type ReadOptions, type Stage } from "./reading";
import { carriedOver, completed, nameOf, withDerived, type Spec } from "./spec";

/** A session's member who does not have its dataset edits through the session. */
export type Source = Dataset | (Schemas["SessionDataset"] & { session_id: string });

export type Draft = ReturnType<typeof useDraft>;

const TYPING_MS = 150;

export function useDraft(first: Source, initial: Spec, onReread?: (now: Dataset, before: Dataset) => void) {
  const [source, setSource] = useState(first);
  const [spec, setSpec] = useState(initial);
  const [stage, setStage] = useState<Stage>();
  const dataset = "session_id" in source ? undefined : source;
  const data = completed(spec);

  const preview = useQuery({
    queryKey: ["data preview", source.id, data],
    queryFn: async ({ signal }) => {
      if (spec !== initial) await new Promise((resolve) => setTimeout(resolve, TYPING_MS));
      return call(
        "session_id" in source
          ? api.POST("/api/v1/sessions/{session_id}/dataset/preview", {
              params: { path: { session_id: source.session_id } },
              body: data,
              signal,
            })
          : api.POST("/api/v1/datasets/{dataset_id}/preview", {
              params: { path: { dataset_id: source.id } },
              body: data,
              signal,
            }),
      );
    },
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });

  const reread = useMutation({
    mutationFn: ({ before, options }: { before: Dataset; options: ReadOptions }) =>
      readAnotherWay(before, options, setStage),
    onSuccess: (now, { before }) => {
      setSource(now);
      setSpec((old) => {
        const untouched = String(old.variables) === String(before.data.variables);
        return carriedOver(untouched ? { ...old, variables: now.data.variables } : old, now.columns, now.data);
      });
      onReread?.(now, before);
    },
  });

  return {
    source,
    dataset,
    data,
    preview,
    reread,
    stage,
    isBlocked: reread.isPending || (!preview.isPlaceholderData && !!preview.data?.obstacle),
    editing: {
      spec,
      columns: withDerived(source.columns, spec),
      change: (changes: Partial<Spec>) => setSpec((old) => ({ ...old, ...changes })),
    },
    /** Takes names as a session would show them. */
    drop: (names: string[]) =>
      setSpec((old) => ({
        ...old,
        variables: old.variables?.filter((name) => !names.includes(nameOf(old, name))),
        lags: old.lags?.filter(({ column, steps = 1 }) => !names.includes(`${nameOf(old, column)}_lag${steps}`)),
      })),
  };
}
