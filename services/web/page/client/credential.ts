/**
 * This browser's credential: a private key that scripts can use but never read. Unlike a cookie, which goes to
 * every port of a host, it belongs to this origin alone and is never sent.
 */
import { type Hello, KEY_ALGORITHM, proofText } from '@muster/protocol/bridge';

const STORE = 'keys';

function outcome<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function loadKeys(): Promise<CryptoKeyPair> {
  const opening = indexedDB.open('muster');
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await outcome(opening);
  const fresh = await crypto.subtle.generateKey(KEY_ALGORITHM, false, ['sign']);
  // In one transaction, so that two tabs cannot each store a key.
  const store = database.transaction(STORE, 'readwrite').objectStore(STORE);
  const stored = await outcome(store.get('device') as IDBRequest<CryptoKeyPair | undefined>);
  if (!stored) await outcome(store.put(fresh, 'device'));
  database.close();
  return stored ?? fresh;
}

const toBase64 = (bytes: ArrayBuffer): string => btoa(String.fromCharCode(...new Uint8Array(bytes)));

const BROWSERS = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  macOS: /Mac/,
  Windows: /Win/,
  Linux: /Linux/,
};

function firstIn(names: Record<string, RegExp>): string | undefined {
  return Object.entries(names).find(([, pattern]) => pattern.test(navigator.userAgent))?.[0];
}

let keys: Promise<CryptoKeyPair> | undefined;

export async function hello(challenge: string, secret: string | undefined): Promise<Hello> {
  const { privateKey, publicKey } = await (keys ??= loadKeys());
  const proof = proofText(location.origin, challenge);
  return {
    key: toBase64(await crypto.subtle.exportKey('raw', publicKey)),
    signature: toBase64(await crypto.subtle.sign(KEY_ALGORITHM, privateKey, proof)),
    secret,
    name: `${firstIn(BROWSERS) ?? 'A browser'} on ${firstIn(SYSTEMS) ?? 'another system'}`,
  };
}
