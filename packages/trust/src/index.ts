export { type Admission, admit, type AdmitOptions, type TrustMode, untrust } from './admit.ts'
export type { Review, SettingChange } from './review.ts'
export { type Launcher, scriptsOf } from './workspace-code.ts'
