import { useMutation } from "@tanstack/react-query";
import { UserPlus, X } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";

import { api, call, queryClient, type Schemas } from "@/api/client";
import { useMe } from "@/api/me";
import { Blindness } from "@/features/discuss/Blindness";
import { usePanel } from "@/features/discuss/queries";
import { useSession, useSessionQuery } from "@/session";
import { Button, Copyable, Dialog, Form, Loaded, Notice, ProblemMessage, Section, Select } from "@/ui";

import { ColleagueField } from "./ColleagueField";
import { OpenColumns } from "./OpenColumns";

type Member = Schemas["MemberView"];
type Role = Member["role"];

export const ROLE_NAMES: Record<Role, string> = { viewer: "Viewer", editor: "Editor", owner: "Owner" };
const ROLES = (["viewer", "editor", "owner"] as const).map((value) => ({ value, label: ROLE_NAMES[value] }));
const MEANINGS: Record<Role, string> = {
  viewer: "A viewer follows the work and exports it, and changes nothing.",
  editor: "An editor draws, answers, comments and changes the data’s settings.",
  owner: "An owner also shares, archives and deletes the session.",
};

export function ShareButton() {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button variant="quiet" icon={UserPlus} onPress={() => setOpen(true)}>
        Share
      </Button>
      {isOpen && <SessionShare onClose={() => setOpen(false)} />}
    </>
  );
}

function SessionShare({ onClose }: { onClose: () => void }) {
  const { session, path, hasData } = useSession();
  const me = useMe().data?.username;
  const panel = usePanel().data;
  const isOwner = session.role === "owner";
  const members = useSessionQuery("members");
  /** With no role, the member is removed. */
  const change = useMutation({
    mutationFn: async ({ username, role }: { username: string; role?: Role }) => {
      const params = { path: { ...path, username } };
      const route = "/api/v1/sessions/{session_id}/members/{username}";
      await (role ? call(api.PUT(route, { params, body: { role } })) : call(api.DELETE(route, { params })));
    },
    onSuccess: (_, { username, role }) =>
      username === me && !role ? navigate("/") : queryClient.invalidateQueries({ queryKey: ["session", session.id] }),
  });
  return (
    <Dialog title="Share this session" onClose={onClose}>
      <Loaded query={members}>
        {({ members }) => (
          <>
            {isOwner ? (
              <NewMember members={members} add={(member, onSuccess) => change.mutate(member, { onSuccess })} />
            ) : (
              <p className="muted">Only an owner can add members.</p>
            )}
            <ProblemMessage error={change.error} />
            <ul className="list" aria-label="Members">
              {members.map(({ username, role }) => (
                <li key={username} className="row">
                  <span className="grow clip">
                    {username} {username === me && <span className="muted">(you)</span>}
                  </span>
                  {isOwner && members.length > 1 ? (
                    <Select
                      label={`Role of ${username}`}
                      hideLabel
                      options={ROLES}
                      value={role}
                      onChange={(role) => change.mutate({ username, role })}
                    />
                  ) : (
                    <span className="muted">{ROLE_NAMES[role]}</span>
                  )}
                  {isOwner && members.length > 1 && (
                    <Button
                      variant="quiet"
                      icon={X}
                      label={username === me ? "Leave the session" : `Remove ${username}`}
                      onPress={() => change.mutate({ username })}
                    />
                  )}
                </li>
              ))}
            </ul>
            {isOwner && members.length > 1 && panel && <Blindness panel={panel} />}
          </>
        )}
      </Loaded>
      {hasData && session.role !== "viewer" && <OpenColumns />}
      <Section
        title="Link"
        hint={`It opens only for members.${hasData ? " They see scores and plots, and download the table only if its owner allows." : ""}`}
      >
        <Copyable label="Link to this session" text={location.origin + location.pathname} />
      </Section>
    </Dialog>
  );
}

function NewMember({ members, add }: { members: Member[]; add: (member: Member, done: () => void) => void }) {
  const [username, setUsername] = useState("");
  const admin = useMe().data?.admin;
  const [role, setRole] = useState<Role>("editor");
  const known = members.find((member) => member.username.toLowerCase() === username.trim().toLowerCase());
  return (
    <div className="stack tight">
      <Form
        className="row bottom"
        onSubmit={() => !known && add({ username: username.trim(), role }, () => setUsername(""))}
      >
        <ColleagueField value={username} onChange={setUsername} except={members.map((member) => member.username)} />
        <Select label="Role" options={ROLES} value={role} onChange={setRole} />
        <Button type="submit" variant="primary" isDisabled={!!known}>
          Add
        </Button>
      </Form>
      {known && (
        <Notice>
          {known.username} is here already, as {ROLE_NAMES[known.role].toLowerCase()}. Change the role in the list.
        </Notice>
      )}
      <p className="muted small">
        {MEANINGS[role]} A colleague with no account needs{" "}
        {admin ? <Link href="/admin">an invitation</Link> : "an administrator’s invitation"} first.
      </p>
    </div>
  );
}
