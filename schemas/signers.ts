import { z } from "zod";
import { Count } from "./primitives.ts";
import { Role } from "./statement.ts";

export const Initialisation = z.object({
  root: z.string(),
  id: z.string(),
  signer: z.string(),
  keyFile: z.string(),
  roles: z.array(Role).describe("What the signers file lets this signer and key do."),
  madeRepository: z.boolean(),
  madeKey: z.boolean(),
  written: z.array(z.string()).describe("The files that were made or added to."),
});
export type Initialisation = z.infer<typeof Initialisation>;

const ListedSigner = z.object({
  name: z.string(),
  roles: z.array(Role),
  fingerprint: z.string().nullable().describe("Null if ssh-keygen cannot read the key."),
  retired: z.boolean(),
  revoked: z.boolean(),
});
export type ListedSigner = z.infer<typeof ListedSigner>;

export const SignerList = z.object({ signers: z.array(ListedSigner) });
export type SignerList = z.infer<typeof SignerList>;

export const SignerAdded = z.object({
  name: z.string(),
  role: Role,
  fingerprint: z.string(),
  added: z.boolean().describe("False if the signers file already allowed this."),
});
export type SignerAdded = z.infer<typeof SignerAdded>;

export const SignerRetired = z.object({
  name: z.string(),
  keys: Count,
  statements: Count.describe("The statements that stay valid."),
  record: z.string(),
});
export type SignerRetired = z.infer<typeof SignerRetired>;

export const SignerRevoked = z.object({
  name: z.string(),
  keys: Count,
  voided: z.array(z.string()).describe("The records that now count for nothing."),
  record: z.string(),
});
export type SignerRevoked = z.infer<typeof SignerRevoked>;
