// The workload's input, checked and copied as one would with no library at all.

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

function copyPayment(payment) {
  if (!isObject(payment)) return undefined;
  const { by } = payment;
  if (by === "card")
    return typeof payment.last4 === "string" ? { by, last4: payment.last4 } : undefined;
  if (by === "invoice")
    return Number.isFinite(payment.days) ? { by, days: payment.days } : undefined;
  return by === "cash" ? { by } : undefined;
}

module.exports = function checkAndCopy(input) {
  if (!isObject(input)) return undefined;
  const { id, title, count, price, gift, note, coupon, status, tags, address, lines } = input;
  if (typeof id !== "string" || id.length < 1 || typeof title !== "string" || title.length > 80)
    return undefined;
  if (typeof count !== "number" || !(count >= 1 && count <= 100) || !Number.isFinite(price))
    return undefined;
  if (typeof gift !== "boolean" || (note !== undefined && typeof note !== "string"))
    return undefined;
  if (coupon !== null && typeof coupon !== "string") return undefined;
  if (status !== "draft" && status !== "open" && status !== "tool0") return undefined;
  if (!Array.isArray(tags) || !Array.isArray(lines) || !isObject(address)) return undefined;

  const { street, city, zip } = address;
  if (typeof street !== "string" || typeof city !== "string") return undefined;
  if (zip !== undefined && typeof zip !== "string") return undefined;
  const addressCopy = { street, city };
  if (zip !== undefined) addressCopy.zip = zip;

  const tagsCopy = new Array(tags.length);
  for (let index = 0; index < tags.length; index++) {
    if (typeof tags[index] !== "string") return undefined;
    tagsCopy[index] = tags[index];
  }
  const linesCopy = new Array(lines.length);
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index];
    if (!isObject(line) || typeof line.sku !== "string" || !Number.isFinite(line.quantity))
      return undefined;
    linesCopy[index] = { sku: line.sku, quantity: line.quantity };
  }
  const payment = copyPayment(input.payment);
  if (!payment) return undefined;

  const copy = {
    id,
    title,
    count,
    price,
    gift,
    coupon,
    status,
    tags: tagsCopy,
    address: addressCopy,
    lines: linesCopy,
    payment,
  };
  if (note !== undefined) copy.note = note;
  return copy;
};
