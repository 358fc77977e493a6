import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, call } from "@/api/client";
import {
  Badge,
  Button,
  Copyable,
  Field,
  Form,
  Loaded,
  Notice,
  ProblemMessage,
  Section,
  Select,
  Table,
  toastProblem,
  when,
} from "@/ui";

const LIFETIMES = [
  { value: "30", label: "After 30 days" },
  { value: "365", label: "After a year" },
  { value: "", label: "Never" },
];

export function Tokens() {
  const [name, setName] = useState("");
  const [days, setDays] = useState("365");
  const list = useQuery({ queryKey: ["tokens"], queryFn: () => call(api.GET("/api/v1/me/tokens")) });
  const create = useMutation({
    mutationFn: () => call(api.POST("/api/v1/me/tokens", { body: { name, days: days ? Number(days) : null } })),
    onSuccess: () => {
      setName("");
      return list.refetch();
    },
  });
  const revoke = useMutation({
    mutationFn: (token_id: string) =>
      call(api.DELETE("/api/v1/me/tokens/{token_id}", { params: { path: { token_id } } })),
    onSuccess: (_, id) => id === create.data?.id && create.reset(),
    onError: toastProblem,
    onSettled: () => list.refetch(),
  });
  const expiry = (moment: string | null) => {
    if (moment === null) return "Never";
    return Date.parse(moment) < list.dataUpdatedAt ? <Badge tone="warn">Expired</Badge> : when(moment);
  };
  return (
    <Section title="Tokens" hint="A token lets a script or the Python client do all that you can do.">
      <Form className="row bottom" onSubmit={create.mutate}>
        <Field
          className="grow"
          label="What it is for"
          placeholder="Analysis notebook"
          value={name}
          onChange={setName}
          required
          maxLength={100}
        />
        <Select label="Expires" options={LIFETIMES} value={days} onChange={setDays} />
        <Button type="submit" isPending={create.isPending}>
          Make token
        </Button>
      </Form>
      <ProblemMessage error={create.error} />
      {create.data && (
        <Notice tone="good" title="Copy it now: it is shown only this once">
          <Copyable label="New token" text={create.data.token} />
        </Notice>
      )}
      <Loaded query={list}>
        {({ tokens }) =>
          tokens.length > 0 && (
            <Table
              label="Tokens"
              rows={tokens}
              rowKey={(token) => token.id}
              columns={[
                { header: "For", cell: (token) => token.name },
                { header: "Made", cell: (token) => when(token.created_at) },
                { header: "Expires", cell: (token) => expiry(token.expires_at) },
                {
                  header: "Actions",
                  hideHeader: true,
                  numeric: true,
                  cell: (token) => (
                    <Button
                      small
                      variant="danger"
                      aria-label={`Revoke ${token.name}`}
                      onPress={() => revoke.mutate(token.id)}
                    >
                      Revoke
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
