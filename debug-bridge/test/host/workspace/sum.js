const first = 40;
function add(left, right) {
  const total = left + right;
  const doubled = total * 2;
  return doubled;
}
console.log(`答え ${add(first, 2)}`);
