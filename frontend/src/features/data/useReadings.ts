/** Trying other ways to read a file. Each makes a dataset, which goes again unless a session takes it. */
import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";

import { api } from "@/api/client";

import { justUploaded, readAnotherWay, type Dataset, type ReadOptions, type Stage } from "./reading";

/** If it fails, the dataset stays in her list, where she can delete it. */
function remove(dataset_id: string) {
  api.DELETE("/api/v1/datasets/{dataset_id}", { params: { path: { dataset_id } }, keepalive: true }).catch(() => {});
}

export function useReadings(firstId: string, onRead: (now: Dataset, before: Dataset) => void) {
  const [stage, setStage] = useState<Stage>();
  const trial = useRef<string>(undefined);
  const isShown = useRef(true);
  const reread = useMutation({
    mutationFn: async ({ before, options }: { before: Dataset; options: ReadOptions }) => {
      const now = await readAnotherWay(before, options, setStage);
      if (trial.current) remove(trial.current);
      if (isShown.current) trial.current = now.id;
      else remove(now.id);
      return now;
    },
    onSuccess: (now, { before }) => onRead(now, before),
  });

  useEffect(() => {
    const leave = () => {
      if (trial.current) remove(trial.current);
      trial.current = undefined;
    };
    isShown.current = true;
    window.addEventListener("pagehide", leave);
    return () => {
      isShown.current = false;
      window.removeEventListener("pagehide", leave);
      leave();
    };
  }, []);

  /** A session has taken this dataset. It replaces the first only if that was uploaded just now, and never used. */
  function settle(id: string) {
    if (justUploaded.delete(firstId) && id !== firstId) remove(firstId);
    if (id === trial.current) trial.current = undefined;
  }

  return { reread, stage, settle };
}
