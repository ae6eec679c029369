// oxlint-disable no-control-regex -- file signatures are bytes
const imageSignatures: Record<string, RegExp> = {
  png: /^\x89PNG/,
  jpeg: /^\xff\xd8\xff/,
  gif: /^GIF8[79]a/,
  webp: /^RIFF.{4}WEBP/s,
  tiff: /^(II[*+]\0|MM\0[*+])/,
  avif: /^.{4}ftyp.{0,40}avi[fs]/s,
  heic: /^.{4}ftyp(hei[cxms]|hev[cx]|m[is]f1)/s,
  bmp: /^BM.{12}.\0\0\0/s,
  ico: /^\0\0[\x01\x02]\0[^\0]\0/,
  svg: /^(\xef\xbb\xbf)?\s*(?!<!doctype html|<html)(?=<).*?<(\w+:)?svg[\s>]/is,
}

/** What people pass by mistake, so that the refusal can say what the file is. */
const otherSignatures: Record<string, RegExp> = {
  'a PDF': /^%PDF-/,
  'a web page': /^(\xef\xbb\xbf)?\s*<(!doctype html|html)/i,
  'an archive or an Office document': /^PK\x03\x04/,
  'a video': /^(.{4}ftyp|\x1aE\xdf\xa3)/s,
  'a Photoshop file': /^8BPS/,
  'a JPEG XL image': /^(\xff\x0a|\0\0\0\x0cJXL )/,
  'a Git LFS pointer': /^version https:\/\/git-lfs/,
}

/** Room for the licence comments and entity lists that come before an SVG's first tag. */
const HEAD_BYTES = 16_384

function firstMatch(signatures: Record<string, RegExp>, data: Buffer): string | undefined {
  const head = data.toString('latin1', 0, HEAD_BYTES)
  return Object.entries(signatures).find(([, signature]) => signature.test(head))?.[0]
}

export const formatOf = (data: Buffer): string | undefined => firstMatch(imageSignatures, data)
export const otherKindOf = (data: Buffer): string | undefined => firstMatch(otherSignatures, data)
export const formatNames = 'PNG, JPEG, WebP, GIF, AVIF, HEIC, TIFF, BMP, ICO or SVG'
