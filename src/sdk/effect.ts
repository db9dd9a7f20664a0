/** `evalwitness/effect` */

export * from "./common.js"
export { Project, type ProjectService } from "./Project.js"
export { Remote, type RemoteService } from "./Remote.js"
