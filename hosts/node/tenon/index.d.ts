/** Loads a plugin. `tenon inspect --dts` writes a module whose type can stand for `Library`. */
export function load<Library = Record<string, any>>(path: string | { href: string }): Library;

/** Makes objects with these variables, whose methods are the library's `NAME_` functions. */
export function bindClass(library: object, name: string, variables?: object): new () => any;

/** Runs JavaScript's collector and Tenon's, and the cleanups of whatever they find. */
export function collect(): void;

/** A function failed, and gave a reason. A callback throws one to do the same. */
export class Failure extends Error {
  code?: string;
  errno?: number;
}

export const version: string;
