import { describe } from "@svm/linalg";
import { damaged } from "../file/errors.js";
import { type AttributeProto, type GraphProto, ML_DOMAIN, type NodeProto, type TensorProto } from "../file/messages.js";
import { numbersOf } from "../file/tensors.js";

/** One operator of a graph, with the defaults of its attributes. */
export class Node {
  /** With its domain, if that is not one of ONNX's own. */
  readonly type: string;
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
  readonly #attributes: ReadonlyMap<string | undefined, AttributeProto>;

  constructor({ opType = "", domain = "", input = [], output = [], attribute = [] }: NodeProto) {
    this.type = ["", "ai.onnx", ML_DOMAIN].includes(domain) ? opType : `${domain}.${opType}`;
    this.inputs = input;
    this.outputs = output;
    this.#attributes = new Map(attribute.map((each) => [each.name, each]));
  }

  /** For a message. */
  get title(): string {
    return `the operator ${describe(this.type)}`;
  }

  attribute(name: string): AttributeProto {
    return this.#attributes.get(name) ?? {};
  }

  floats(name: string, count?: number): readonly number[] {
    const { floats = [] } = this.attribute(name);
    if (count !== undefined && floats.length !== count)
      throw damaged(`${this.type} has ${floats.length} values in ${name}, where ${count} are expected`);
    if (!floats.every(Number.isFinite)) throw damaged(`${this.type} has a value in ${name} that is not finite`);
    return floats;
  }
}

/** A graph, for following its values back to where they come from. */
export class Wiring {
  readonly nodes: readonly Node[];
  readonly constants: ReadonlyMap<string | undefined, TensorProto>;
  readonly #sources = new Map<string, Node>();

  constructor({ node = [], initializer = [], input = [] }: GraphProto) {
    this.nodes = node.map((each) => new Node(each));
    this.constants = new Map(initializer.map((tensor) => [tensor.name, tensor]));
    // ONNX lists nodes after their sources. That rules out a cycle, so every walk back ends.
    const known = new Set(["", ...this.constants.keys(), ...input.map(({ name }) => name)]);
    for (const each of this.nodes) {
      const unknown = each.inputs.find((name) => !known.has(name));
      if (unknown !== undefined) throw damaged(`${each.title} takes ${describe(unknown)}, which nothing gives`);
      for (const name of each.outputs.filter(Boolean)) {
        if (known.has(name)) throw damaged(`it gives ${describe(name)} twice`);
        known.add(name);
        this.#sources.set(name, each);
      }
    }
  }

  /** The nodes that lead to a value, depth first and from left to right. It does not look behind one that `isLast`. */
  ancestorsOf(value: string, isLast?: (node: Node) => boolean): Set<Node> {
    const found = new Set<Node>();
    const pending = [value];
    while (pending.length > 0) {
      const node = this.sourceOf(pending.pop() as string);
      if (!node || found.has(node)) continue;
      found.add(node);
      if (!isLast?.(node)) for (let k = node.inputs.length - 1; k >= 0; k--) pending.push(node.inputs[k]);
    }
    return found;
  }

  /** The numbers of a constant. */
  numbersAt(value: string | undefined): number[] | undefined {
    const tensor = this.constants.get(value);
    return tensor && numbersOf(tensor);
  }

  /** Whether the node works along the last of `rank` axes, which it has as an attribute or as its second input. */
  isAlongRows(node: Node, rank: number = 2): boolean {
    const axes = node.type.startsWith("Reduce")
      ? (node.attribute("axes").ints ?? this.numbersAt(node.inputs[1]))
      : [node.attribute("axis").i ?? 0];
    return rank > 1 && axes?.length === 1 && (axes[0] === -1 || axes[0] === rank - 1);
  }

  sourceOf(value: string): Node | undefined {
    return this.#sources.get(value);
  }
}
