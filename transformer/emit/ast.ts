import type ts from "typescript";
import type { Edit } from "../model/plan.js";

/** Applies each file's edits to its syntax tree. It goes by position, so it needs no checker. */
export function createTransformer(
  compiler: typeof ts,
  editsOf: (file: ts.SourceFile) => readonly Edit[],
): ts.TransformerFactory<ts.SourceFile> {
  return (context) => (file) => {
    const edits = editsOf(compiler.getOriginalNode(file) as ts.SourceFile);
    if (edits.length === 0) return file;
    const pending = new Map(edits.map((edit) => [edit.callEnd, edit]));
    const ends = [...pending.keys()].sort((a, b) => a - b);

    function holdsEdit({ pos, end }: ts.Node): boolean {
      let [low, high] = [0, ends.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if ((ends[middle] as number) <= pos) low = middle + 1;
        else high = middle;
      }
      return (ends[low] ?? Infinity) <= end;
    }

    function visit(node: ts.Node): ts.Node {
      // An earlier transformer's nodes have no position, and may hold ones that do.
      if (node.pos >= 0 && !holdsEdit(node)) return node;
      const visited = compiler.visitEachChild(node, visit, context);
      const edit =
        compiler.isCallExpression(visited) && pending.get(compiler.getOriginalNode(node).end);
      if (!edit) return visited;
      pending.delete(edit.callEnd);
      // An identifier is printed as it stands: far cheaper than a tree for every later pass.
      const args = [...visited.arguments, context.factory.createIdentifier(edit.text)];
      return context.factory.updateCallExpression(
        visited,
        visited.expression,
        visited.typeArguments,
        args,
      );
    }

    const result = compiler.visitEachChild(file, visit, context);
    if (pending.size === 0) return result;
    throw new Error(
      `toolshape: another transformer replaced a tool() call in ${file.fileName}. List toolshape first.`,
    );
  };
}
