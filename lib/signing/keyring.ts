import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { SetupError } from "../problem.ts";

const cipherName = "aes-256-gcm";
const nonceBytes = 12;
const tagBytes = 16;

export interface Keyring {
  /**
   * Answers `<keyId>.<sealed bytes>`, so that SQL can find the rows under an old key. The context names the
   * value's owner: a ciphertext copied into another row does not decrypt there.
   */
  encrypt(plaintext: string, context: string): string;
  decrypt(ciphertext: string, context: string): string;
  /** Newest first. They reveal nothing of the keys. */
  keyIds: string[];
  /** A key of 32 bytes for another use, from the newest master key. */
  derive(purpose: string): Buffer;
}

/** The first of the master keys encrypts, and any of them decrypts. */
export function createKeyring(masterKeys: Buffer[]): Keyring {
  const keys = masterKeys.map((master) => ({
    master,
    id: expand(master, "key-id").toString("hex", 0, 4),
    encryptionKey: expand(master, "encryption"),
  }));
  const [newest] = keys;
  if (!newest) throw new SetupError("WEBHOOKS_SECRET_KEY holds no key. Make one with: openssl rand -base64 32");

  return {
    keyIds: keys.map(({ id }) => id),
    derive: (purpose) => expand(newest.master, `derived/${purpose}`),

    encrypt(plaintext, context) {
      const nonce = randomBytes(nonceBytes);
      const cipher = createCipheriv(cipherName, newest.encryptionKey, nonce).setAAD(Buffer.from(context));
      const sealed = Buffer.concat([nonce, cipher.update(plaintext, "utf8"), cipher.final(), cipher.getAuthTag()]);
      return `${newest.id}.${sealed.toString("base64url")}`;
    },

    decrypt(ciphertext, context) {
      const [keyId, encoded = ""] = ciphertext.split(".");
      const key = keys.find(({ id }) => id === keyId);
      if (!key) {
        throw new SetupError(
          "WEBHOOKS_SECRET_KEY lacks the key that this database's secrets were encrypted with. " +
            "Set it to that key, or add that key after a comma.",
        );
      }
      const sealed = Buffer.from(encoded, "base64url");
      const nonce = sealed.subarray(0, nonceBytes);
      const decipher = createDecipheriv(cipherName, key.encryptionKey, nonce, { authTagLength: tagBytes });
      decipher.setAAD(Buffer.from(context)).setAuthTag(sealed.subarray(-tagBytes));
      return Buffer.concat([decipher.update(sealed.subarray(nonceBytes, -tagBytes)), decipher.final()]).toString();
    },
  };
}

function expand(master: Buffer, label: string): Buffer {
  return Buffer.from(hkdfSync("sha256", master, "", `hookwell/${label}`, 32));
}
