import js from "@eslint/js";
import ts from "typescript-eslint";

export default [{ ignores: ["dist", "src/schema.ts"] }, js.configs.recommended, ...ts.configs.strict];
