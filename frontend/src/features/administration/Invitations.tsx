import { useMutation, useQuery } from "@tanstack/react-query";
import { UserPlus } from "lucide-react";
import { useState } from "react";

import { api, call, type Schemas } from "@/api/client";
import { Button, Field, Form, Loaded, ProblemMessage, Section, Select, Table, toastProblem, when } from "@/ui";

import { LinkDialog } from "./LinkDialog";
import { refresh } from "./refresh";

function purpose({ kind, admin }: Schemas["InvitationView"]) {
  return kind === "password_reset" ? "Password reset" : admin ? "New administrator" : "New user";
}

export function Invitations() {
  const [note, setNote] = useState("");
  const [role, setRole] = useState("User");
  const open = useQuery({
    queryKey: ["admin", "invitations"],
    queryFn: () => call(api.GET("/api/v1/admin/invitations")),
  });
  const invite = useMutation({
    mutationFn: () => call(api.POST("/api/v1/admin/invitations", { body: { note, admin: role === "Administrator" } })),
    onSuccess: () => {
      setNote("");
      setRole("User");
      return refresh();
    },
  });
  const withdraw = useMutation({
    mutationFn: (invitation_id: string) =>
      call(api.DELETE("/api/v1/admin/invitations/{invitation_id}", { params: { path: { invitation_id } } })),
    onError: toastProblem,
    onSettled: refresh,
  });
  return (
    <Section title="Invite someone" hint="You get a link to send. They choose their own username and password.">
      <Form className="row bottom" onSubmit={invite.mutate}>
        <Field
          className="grow"
          label="Who it is for"
          placeholder="A name, for your own record"
          value={note}
          onChange={setNote}
          maxLength={200}
        />
        <Select label="Role" options={["User", "Administrator"]} value={role} onChange={setRole} />
        <Button type="submit" variant="primary" icon={UserPlus} isPending={invite.isPending}>
          Make link
        </Button>
      </Form>
      <ProblemMessage error={invite.error} />
      {invite.data && <LinkDialog made={invite.data} onClose={invite.reset} />}
      <Loaded query={open}>
        {({ invitations }) =>
          invitations.length > 0 && (
            <Table
              label="Links not yet used"
              rows={invitations}
              rowKey={(link) => link.id}
              columns={[
                {
                  header: "Link not yet used by",
                  cell: (link) => link.note || <span className="muted">Not noted</span>,
                },
                { header: "Purpose", cell: purpose },
                { header: "Expires", cell: (link) => when(link.expires_at) },
                {
                  header: "Actions",
                  hideHeader: true,
                  numeric: true,
                  cell: (link) => (
                    <Button small variant="danger" onPress={() => withdraw.mutate(link.id)}>
                      Withdraw
                    </Button>
                  ),
                },
              ]}
            />
          )
        }
      </Loaded>
    </Section>
  );
}
