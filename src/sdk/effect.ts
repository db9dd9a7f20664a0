/** `evalwitness/effect` */

export * from "./common.js"
export { Project, type ProjectService } from "./Project.js"
