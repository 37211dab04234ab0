import { Picture, Text } from "../../components/parts";

export default function Page() {
  return (
    <>
      <h1>About</h1>
      <Picture name="team" />
      <Text paragraphs={3} />
    </>
  );
}
