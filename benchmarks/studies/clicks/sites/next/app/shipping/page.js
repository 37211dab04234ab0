import { Text } from "../../components/parts";

export default function Page() {
  return (
    <>
      <h1>Shipping</h1>
      <Text paragraphs={2} />
    </>
  );
}
