import { Posts, Text } from "../../components/parts";
import content from "../../content.json";

export default function Page() {
  return (
    <>
      <h1>Blog</h1>
      <Text paragraphs={1} />
      <Posts slugs={content.posts} />
    </>
  );
}
