import base, { packed } from "../jest.config.mjs";

process.env.TOOLSHAPE_MATRIX = "1";

export default { ...base, rootDir: "..", projects: [packed] };
