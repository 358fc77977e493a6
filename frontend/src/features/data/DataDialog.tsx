import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, call, queryClient } from "@/api/client";
import { useSession } from "@/session";
import { Dialog, Loaded } from "@/ui";

import { EditData } from "./EditData";
import { keptDraft } from "./keptDrafts";
import { specOf } from "./ofSession";
import { datasetQuery } from "./reading";
import { carriedOver } from "./spec";
import { TableChooser } from "./TableChooser";
import type { Source } from "./useDraft";
import { ViewData } from "./ViewData";

export function DataDialog({ onClose }: { onClose: () => void }) {
  const { session, path, hasData, canEdit } = useSession();
  const [otherId, setOtherId] = useState(() =>
    [keptDraft(session.id)?.dataset_id].find((id) => canEdit && id !== session.dataset_id),
  );
  const [isChoosing, setChoosing] = useState(!hasData && !otherId);
  const chosen = useQuery({ ...datasetQuery(otherId ?? ""), enabled: !!otherId });
  const other = chosen.data;
  const present = useQuery({
    queryKey: ["session", session.id, "dataset"],
    queryFn: async () => {
      const about = await call(api.GET("/api/v1/sessions/{session_id}/dataset", { params: { path } }));
      const source: Source = about.shared
        ? await queryClient.fetchQuery(datasetQuery(about.id))
        : { ...about, ...path };
      return { about, source };
    },
    enabled: hasData,
    gcTime: 0,
  });

  if (isChoosing || chosen.isError) {
    return (
      <Dialog title={hasData ? "Use another table" : "Give this drawing a table"} width="wide" onClose={onClose}>
        <p className="muted">The graph and its history stay. Variables are matched to columns by name.</p>
        <TableChooser
          onChosen={(dataset) => {
            setOtherId(dataset.id);
            setChoosing(false);
          }}
        />
      </Dialog>
    );
  }
  const actions = { onClose, onChoose: () => setChoosing(true) };
  if (other)
    return (
      <EditData
        key={other.id}
        source={other}
        initial={carriedOver(specOf(session), other.columns, other.data)}
        {...actions}
      />
    );
  if (present.data && canEdit && !otherId) {
    return (
      <EditData
        source={present.data.source}
        initial={specOf(session)}
        mayDownload={present.data.about.may_download}
        {...actions}
      />
    );
  }
  return (
    <Dialog title="Data" width="wide" onClose={onClose}>
      {otherId ? (
        <Loaded query={chosen}>{() => null}</Loaded>
      ) : (
        <Loaded query={present}>{({ about }) => <ViewData about={about} />}</Loaded>
      )}
    </Dialog>
  );
}
