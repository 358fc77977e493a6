import { useMutation } from "@tanstack/react-query";
import { PackageOpen } from "lucide-react";
import { FileTrigger } from "react-aria-components";
import { useLocation } from "wouter";

import { api, call } from "@/api/client";
import { checkSize } from "@/features/data/reading";
import { Button, toast, toastProblem } from "@/ui";

export function OpenBundleButton() {
  const [, navigate] = useLocation();
  const open = useMutation({
    mutationFn: async (file: File) => {
      await checkSize(file);
      const form = new FormData();
      form.set("file", file);
      return call(api.POST("/api/v1/bundles", { body: { file: file.name }, bodySerializer: () => form }));
    },
    onSuccess: ({ id, remarks }) => {
      navigate(`/sessions/${id}`);
      remarks.forEach(({ message }) => toast(message, "warn"));
    },
    onError: toastProblem,
  });
  return (
    <FileTrigger acceptedFileTypes={[".zip"]} onSelect={(files) => files?.[0] && open.mutate(files[0])}>
      <Button
        icon={PackageOpen}
        isPending={open.isPending}
        label="A session that was exported from any Edgewise server"
      >
        Open a bundle
      </Button>
    </FileTrigger>
  );
}
