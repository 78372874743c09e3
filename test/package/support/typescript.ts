import { join } from 'node:path';
import ts from 'typescript';
import { ROOT } from '../../../scripts/project';

/** Compiles a user's files beside themselves. Gives the errors in them and in our declarations, but not in a framework's. */
export function compileIn(folder: string, files: string[]): string[] {
  const program = ts.createProgram({
    rootNames: files.map((file) => join(folder, file)),
    options: {
      strict: true,
      module: ts.ModuleKind.Node16,
      target: ts.ScriptTarget.ES2022,
      typeRoots: [join(ROOT, 'node_modules/@types')],
      types: ['node'],
    },
  });
  const checked = program
    .getSourceFiles()
    .filter(({ fileName }) => !/node_modules\/(?!cluster-firewall)/.test(fileName));
  const errors = checked.flatMap((file) => [
    ...program.getSyntacticDiagnostics(file),
    ...program.getSemanticDiagnostics(file),
    ...(file.isDeclarationFile ? [] : program.emit(file).diagnostics),
  ]);
  return errors.map(
    ({ file, messageText }) => `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`,
  );
}
