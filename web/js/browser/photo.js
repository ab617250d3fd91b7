// Makes a chosen picture small. Drawing it afresh also leaves its location and other metadata behind.

const LONGEST_SIDE_PX = 1024;

/** @param {Blob} file @returns {Promise<string>} a JPEG data URL */
export async function downscaled(file) {
  const picture = await createImageBitmap(file).catch(() => {
    throw new Error("That file is not a picture that this browser can read. Try a JPEG or a PNG.");
  });
  const scale = Math.min(1, LONGEST_SIDE_PX / Math.max(picture.width, picture.height));
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(1, Math.round(picture.width * scale));
  canvas.height = Math.max(1, Math.round(picture.height * scale));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "white"; // JPEG has no transparency, and would make it black.
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  picture.close();
  return canvas.toDataURL("image/jpeg", 0.85);
}

/** @param {string} dataUrl */
export const bytesOf = (dataUrl) => Uint8Array.from(atob(dataUrl.split(",")[1] ?? ""), (byte) => byte.charCodeAt(0));
