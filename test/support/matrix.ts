// `npm test` tries each host once. `npm run test:matrix` adds the other compilers, modes and watchers.

export const IS_MATRIX = process.env.TOOLSHAPE_MATRIX !== undefined;

/** Rows of a table that only the matrix runs. */
export const inMatrix = <const T>(...rows: T[]): T[] => (IS_MATRIX ? rows : []);

/** Tests that only the matrix defines. */
export function matrix(define: () => void) {
  if (IS_MATRIX) define();
}
