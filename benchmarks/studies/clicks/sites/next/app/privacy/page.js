import { Text } from "../../components/parts";

export default function Page() {
  return (
    <>
      <h1>Privacy</h1>
      <Text paragraphs={5} />
    </>
  );
}
