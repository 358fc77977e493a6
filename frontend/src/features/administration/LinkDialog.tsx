import type { Schemas } from "@/api/client";
import { Button, Copyable, Dialog, when } from "@/ui";

export function LinkDialog({ made, onClose }: { made: Schemas["NewInvitation"]; onClose: () => void }) {
  const what = made.kind === "password_reset" ? "Password reset" : "Invitation";
  return (
    <Dialog
      title={made.note ? `${what} for ${made.note}` : what}
      onClose={onClose}
      footer={
        <Button variant="primary" onPress={onClose}>
          Done
        </Button>
      }
    >
      <p>Send this link yourself. It works once, until {when(made.expires_at)}, and is not shown again.</p>
      <Copyable label="One-time link" text={made.link} />
    </Dialog>
  );
}
