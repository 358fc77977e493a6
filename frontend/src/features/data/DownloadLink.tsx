import { Download } from "lucide-react";

import { useSession } from "@/session";

export function DownloadLink() {
  const { session } = useSession();
  return (
    <a className="button" data-variant="quiet" href={`/api/v1/sessions/${session.id}/dataset/file`} download>
      <Download size={16} /> Download the file
    </a>
  );
}
