import { useSession } from "@/session/current";
import { decimal, Explained, listed, pInWords, signed } from "@/ui";

interface Test {
  x: string;
  y: string;
  given: string[];
  effect: number | null;
  p_value: number | null;
}

/** A test of a pair, as a sentence. */
export function InWords({ x, y, given, effect, p_value }: Test) {
  const { variables } = useSession().session;
  if (effect === null || p_value === null) return "The data cannot test this pair.";
  const straight = variables.every(
    ({ name, type, curved }) => (name !== x && name !== y) || (type === "continuous" && !curved),
  );
  const [name, meaning] = straight
    ? [
        given.length ? "partial correlation" : "correlation",
        "From −1 to 1: how closely the two follow a straight line, once what is held fixed has been taken out of both.",
      ]
    : [
        "association",
        "The effect, from 0 to 1 in size: how closely the two go together, once what is held fixed has been taken out of both.",
      ];
  return (
    <>
      {given.length ? `With ${listed(given)} held fixed, the` : "The"} {name} of {x} and {y} is{" "}
      <Explained meaning={meaning}>
        <strong className="number">{straight ? signed(effect, 2) : decimal(effect, 2)}</strong>
      </Explained>{" "}
      (
      <Explained meaning="How often chance alone would give an association this strong.">
        <span className="number">{pInWords(p_value)}</span>
      </Explained>
      ).
    </>
  );
}
